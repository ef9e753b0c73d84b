"""Builds the navigation. Start it with `streamlit run app.py` or `whyrec app`."""

import streamlit as st

from whyrec.pages import (
    compare,
    data,
    overview,
    parts,
    product,
    recommend,
    results,
    startup,
    train,
    try_it,
)


def main() -> None:
    st.set_page_config("whyrec", "💬", layout="wide", initial_sidebar_state=230)
    groups = {
        "Present": [
            ("Overview", overview.show, "home"),
            ("Try it", try_it.show, "tune"),
            ("Product", product.show, "reviews"),
            ("Recommend", recommend.show, "thumb_up"),
            ("Results", results.show, "fact_check"),
        ],
        "Build": [
            ("Data", data.show, "upload_file"),
            ("Train", train.show, "model_training"),
            ("Compare", compare.show, "compare_arrows"),
        ],
    }
    pages = {group: [parts.page(*entry) for entry in entries] for group, entries in groups.items()}
    parts.run_page(st.navigation(pages))


app = st.App(main, lifespan=startup.lifespan)
