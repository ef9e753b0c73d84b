"""What exports call their columns. A name only nominates a column; its content must fit too.

Each pattern matches a whole `plain_header`. A role's patterns run from the most telling to the
least, and two columns that match the same one are equally likely.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

FILE_NAME = "file name"

_PERSON = "(user|customer|reviewer|reader|buyer|member|client|shopper)"
_OTHER_PERSON = (
    "(consumer|guest|author|commentauthor|reviewauthor|commenter|traveller|traveler|patient|player"
    "|critic|review(user|consumer)|kunden?|kaufer|benutzer|autor|autore|auteur|cliente|usuario|utilisateur|utente|klant|klient"
    "|kund|musteri|клиент|покупатель|пользователь|автор|用户|买家|顧客|ユーザー|投稿者|작성자)"
)
_THING = "(item|product|book|movie|film|game|app|business|hotel|restaurant|listing|article)"
_OTHER_THING = (
    "(drug|urldrug|beer|wine|course|place|property|recipe|album|offering|company|businessunit"
    "|package|airline|branch|produkt|produit|producto|produto|prodotto|artikel|articulo|articolo|urun|товар|продукт"
    "|商品|产品|製品|상품)"
)
_ID = "(id|code|no|nr|number|nummer|numero|编号|コード|番号)"
_NAME = "(name|title|titel|naam|namn|bezeichnung|adi|名|名称|명)"
_NAME_OF = "(nom|nombre|nome|nazwa|название|имя)(du|de|del|do|della)?"
_ID_OF = "(id|code|codigo|codice|ref|reference|numero|n)(du|de|del|do)?"
_MAIL = "(e?mail(address|adresse)?|courriel|correo(electronico)?|почта|邮箱)"
_HANDLE = "(product|url)?(handle|slug)"
_NAMED_THING = (
    f"{_THING}(title|name)|produktname|nomduproduit",
    f"({_THING}|{_OTHER_THING}){_NAME}|{_NAME_OF}({_THING}|{_OTHER_THING})[uа]?|posttitle"
    "|locationname",
)

USER_IDS = (
    f"{_PERSON}(id|no|number)|authorid|(author)?steamid|uid|kundennummer",
    "user",
    f"{_PERSON}?email(address)?|authoremail",
    f"{_PERSON}|kunde|cliente|usuario|utilisateur",
    f"{_OTHER_PERSON}(user)?{_ID}|{_ID_OF}({_PERSON}|{_OTHER_PERSON})",
    f"({_PERSON}|{_OTHER_PERSON})?{_MAIL}({_PERSON}|{_OTHER_PERSON})?",
)
USER_NAMES = (
    f"{_PERSON}name|profilename|(user)?nickname",
    f"({_PERSON}|{_OTHER_PERSON})(display|full|user|nick|screen)?{_NAME}|displayname"
    f"|{_NAME_OF}({_PERSON}|{_OTHER_PERSON})а?|(reviewed|posted|written|submitted)by",
    _OTHER_PERSON,
    "name|fullname|nom|nombre|nome|naam|имя",
)
PRODUCT_IDS = (
    "parentasin",
    f"{_THING}(id|code|no|number)|asin|clothingid|artikelnummer",
    "(product|item)?sku|isbn(10|13)?|ean|gtin|upc|producthandle",
    f"({_THING}|{_OTHER_THING})(external)?{_ID}|{_ID_OF}({_THING}|{_OTHER_THING})|(comment)?postid"
    "|gmapid|asins|артикул",
    f"{_HANDLE}|(product|variant)(sku|upc|ean|gtin|isbn|barcode)",
    "id",
)
PRODUCT_TITLES = (*_NAMED_THING, "title", "name", f"{_NAME}|nom|nombre|nome|titre|titulo|название")
# A headline or a reviewer's name as often as a product's.
AMBIGUOUS_TITLES = ("title", "name", "titel|titre|titulo|titolo")
HEADLINES = "(review)?(summary|headline|heading|subject)|reviewtitle"
AUTHORS = "authors?(name)?|autor|auteur"
COMMENT = "comment(text|body|content)"
BOOKISH = "(book|movie|film|album|game).*|isbn.*|item"
LABELS = "(sentiment|polarity)(label|class)?|label|class|target"
TEXT_PARTS = (
    "(review)?(pros?|cons?|plus|minus|likes?|dislikes?|(dis)?liked|(dis)?advantages"
    "|positives?|negatives?|good|bad)(review|text|comments?|feedback)?"
    "|(benefits|sideeffects)review"
    "|what.*(like|liked|love|improve|better).*|vorteile|nachteile|positiv|negativ|avantages"
    "|inconvenients|points(forts|faibles|positifs|negatifs)|ventajas|desventajas|contras|contro"
    "|pluspunten|minpunten|zalety|wady|достоинства|недостатки|плюсы|минусы|优点|缺点"
)
# Flags whose "yes" means that a review is shown, or that it is not.
SHOWN_FLAGS = "(review|comment)?(is)?(published|approved|visible|public|active|freigegeben)"
HIDDEN_FLAGS = "(review)?(is)?(spam|hidden|deleted|archived|rejected|removed|unpublished)"
STATUSES = (
    "(review|comment|moderation|publish|publication|approval)?(status|state)|curated|moderation"
    "|statut|estado|stato|статус"
)

ROLE_NAMES = {
    "item": (
        *PRODUCT_IDS[:3],
        f"{_THING}|produkt|produit|producto|artikel",
        *PRODUCT_IDS[3:5],
        *_NAMED_THING,
        _OTHER_THING,
        f"{_THING}(url|link)",
    ),
    "title": (*_NAMED_THING, _THING, _OTHER_THING, "webshopname"),
    "handle": (_HANDLE,),
    "rating": (
        "(review|user|customer|overall)(rating|score|stars)|ratings?|stars?|starrating|score"
        "|overall|ratingvalue|numberofstars",
        "(reviewer|guest|my|your)(rating|score|stars)|fivestarrating.*",
        "sterne|etoiles|estrellas|puntuacion",
        "bewertung|note|valoracion",
        "stelle|estrelas|sterren|voto|nota|calificacion|valutazione|avaliacao|beoordeling|ocena"
        "|betyg|puan|grade|points|rate|satisfaction|оценка|рейтинг|评分|星级|評価|평점|별점",
        "votedup|recommended|recommend|recommendation|thumbs|thumbsup|liked|isrecommended",
        LABELS,
    ),
    "text": (
        "review(text|body|content|comment|message)(published)?",
        "(comment|feedback)(text|body|content)|reviews?|text|body|content|comments?|feedback"
        "|(customer|user)review|rezension|kommentar|bewertungstext|avis|commentaire|resena"
        "|comentario",
        "(my|verified|comments)reviews?|message|opinion|recensione|commento|recensie|opinia"
        "|recension|texte|texto|testo|tekst|yorum|отзыв|текст(отзыва)?|комментарий|评论(内容)?"
        "|评价(内容)?|レビュー|本文|コメント|리뷰|내용",
    ),
    "helpful_votes": (
        "(helpful|useful)(votes|vote|count)|helpfulnessnumerator|reviewhelpfulness|votesup|upvotes"
        "|nvotes|numhelpful",
        "helpful|helpfulness|useful|votes?|likes|thumbsupcount|positivefeedbackcount",
        "(review|total)?(thumbsup|likes?|upvotes?|helpful(yes)?|pos(itive)?feedback)(count|votes)?"
        "|reviewvotes|foundhelpful|hilfreich|utile|util",
    ),
    "unhelpful_votes": (
        "(total)?(thumbsdown|votesdown|downvotes?|dislikes?|(un|not)helpful|helpfulno"
        "|negativefeedback)(count|votes)?|nichthilfreich",
    ),
    "total_votes": ("totalvotes?|votestotal|helpfulnessdenominator|totalfeedbackcount",),
    "helpful_ratio": ("helpful(ness)?ratio", "helpfulness"),
    "review_id": ("reviewid", "commentid|recommendationid"),
    "date": (
        "unixreviewtime",
        "(review|comment)(creation|created|submission)?(date|time|at)?(utc|gmt)?|dateofreview",
        "date|time|datetime|timestamp|(date|time|timestamp)?(created|posted|submitted|added)"
        "(at|on|date)?|(create|creation|submission)(time|date)|at|datum|fecha|data|дата|日期|时间"
        "|日付|投稿日|작성일",
        "(date)?published(at|on|date)?|dateread|(date|timestamp)?updated(at)?",
    ),
    "split": ("split",),
}
# Words in the headers of columns that are not the customer's review, or not its date or product.
REPLIES = (
    "reply|replie|respon|answer|antwort|reponse|respuesta|risposta|merchant|owner|seller|ответ"
)
NOT_REVIEWS = f"{REPLIES}|descr|beschreib|address|title|titel|name|url|link|image|picture|synopsis"
NOT_DATES = f"{REPLIES}|order|purchas|deliver|releas|publicat|birth|stay|check|scrap|crawl|export"
NOT_PRODUCTS = (
    f"{REPLIES}|{HEADLINES}|country|nation|locat|city|region|state|lang|locale|source|channel"
    "|platform|device|browser|verif|status|version|varia|size|colou?r|type|categor|tag|gender|^age"
    "|trip|room|condition|price|rating|score|count|vote|order|invit|reference|experience|month|year"
    "|^land$|sprache|quelle|pays|pais|paese|idioma|lingua|ville|stadt|ciudad|страна|город"
)

_ALL_NAMES = [
    *(pattern for patterns in ROLE_NAMES.values() for pattern in patterns),
    *USER_IDS,
    *USER_NAMES,
    "title",
    TEXT_PARTS,
]
_RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")


def plain_header(header: str) -> str:
    """Without case, spacing, accents or a remark in brackets: "Rating (1-5)" is "rating"."""
    bare = re.sub(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]\s*$", "", _RECBOLE_TYPE.sub("", header))
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", bare.casefold()))


def is_named(pattern: str, header: str) -> bool:
    return bool(_compiled(pattern).fullmatch(plain_header(header)))


def mentions(pattern: str, header: str) -> bool:
    return bool(_compiled(pattern).search(plain_header(header)))


def in_groups(patterns: Sequence[str], headers: Sequence[str]) -> list[list[str]]:
    """The headers that match each pattern. A path such as `review/text` also counts by its end."""
    headers = [header for header in headers if not mentions(REPLIES, header)]
    groups, left = [], dict.fromkeys(headers)
    for depth in (0, 2, 1):
        ends = {h: plain_header(" ".join(re.split("[./]", h)[-depth:])) for h in left}
        for pattern in map(_compiled, patterns):
            if group := [header for header in left if pattern.fullmatch(ends[header])]:
                groups.append(group)
                left = {header: None for header in left if header not in group}
    return groups


def in_order_of(patterns: Sequence[str], headers: Sequence[str]) -> list[str]:
    return [header for group in in_groups(patterns, headers) for header in group]


def known_names(cells: Sequence[str]) -> int:
    """How many cells of a row are usual names of columns."""
    names = {plain_header(re.split("[./]", cell)[-1]) for cell in cells if len(cell) < 60}
    return sum(map(_is_known, names))


def names_reviews(headers: Sequence[str]) -> bool:
    """Whether a header names a rating and a text."""
    texts = (*ROLE_NAMES["text"], TEXT_PARTS)
    return bool(in_groups(ROLE_NAMES["rating"], headers) and in_groups(texts, headers))


def _is_known(name: str) -> bool:
    return any(_compiled(pattern).fullmatch(name) for pattern in _ALL_NAMES)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    letters = unicodedata.normalize("NFKD", pattern)
    return re.compile("".join(letter for letter in letters if not unicodedata.combining(letter)))
