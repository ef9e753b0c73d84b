"""Known files whose headers would mislead. To support another, add a row to LAYOUTS."""

from collections.abc import Sequence
from dataclasses import dataclass

from .headers import plain_header
from .scales import FIVE_STARS, Scale


@dataclass(frozen=True)
class Layout:
    """It fits a file that has all its columns. Roles that it leaves out are found as usual.

    An empty header says that the layout has no such column, whatever the names suggest.
    """

    columns: dict[str, str]
    scale: Scale | None = None


LAYOUTS = {
    "whyrec": Layout(
        {role: role for role in ("user", "item", "rating", "text", "title", "review_id", "split")}
    ),
    "Amazon 2014 or 2018": Layout(
        {"user": "reviewerID", "item": "asin", "rating": "overall", "text": "reviewText"}
    ),
    "Amazon 2023": Layout({"user": "user_id", "item": "parent_asin", "text": "text", "title": ""}),
    "Amazon US Customer Reviews": Layout(
        {
            "user": "customer_id",
            "item": "product_id",
            "rating": "star_rating",
            "text": "review_body",
        }
    ),
    "Kaggle Amazon Books": Layout({"item": "Id", "title": "Title", "rating": "review/score"}),
    "Datafiniti": Layout({"item": "id", "title": "name", "rating": "reviews.rating"}),
    "Yelp": Layout({"user": "user_id", "item": "business_id", "rating": "stars", "text": "text"}),
    # On Goodreads, 0 stars means that the book was not rated.
    "Goodreads library": Layout(
        {"item": "Book Id", "title": "Title", "rating": "My Rating", "user": ""}, FIVE_STARS
    ),
    "Goodreads shelf": Layout({"item": "Title", "rating": "My Rating", "user": ""}, FIVE_STARS),
    "Goodreads collection": Layout(
        {"item": "book_id", "text": "review_text", "helpful_votes": "n_votes"}, FIVE_STARS
    ),
    "Kaggle Steam": Layout({"item": "title", "rating": "recommendation", "date": "date_posted"}),
}


def fitting_layout(headers: Sequence[str]) -> str | None:
    names = {"", *map(plain_header, headers)}
    for name, layout in LAYOUTS.items():
        if set(map(plain_header, layout.columns.values())) <= names:
            return name
    return None
