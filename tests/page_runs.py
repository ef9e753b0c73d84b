"""Running one page through AppTest, and reading what it shows."""

import re
from html import unescape

from streamlit.testing.v1 import AppTest


def script(name):
    from importlib import import_module

    import streamlit as st

    from whyrec.pages import parts

    parts.run_page(st.navigation([import_module(f"whyrec.pages.{name}").show]))


def opened(name, **query):
    app = AppTest.from_function(script, args=[name], default_timeout=120)
    app.query_params.update({"data": "planted", **query})
    return checked(app.run())


def checked(app):
    assert not app.exception
    return app


def markup(app):
    return " ".join(element.proto.body for element in app.get("html"))


def words(app):
    shown = " ".join([markup(app), *(one.value for one in app.markdown)])
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", shown, flags=re.S)).split())


def written(app):
    found = re.findall(r'class="sentence">(.*?)</span>', markup(app))
    return [re.sub("<[^>]+>", "", sentence) for sentence in found]


def button(app, label):
    return next(one for one in app.button if one.label.startswith(label))
