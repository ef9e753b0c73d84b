"""All of whyrec's logic. Nothing here imports streamlit."""

import lazy_loader

# __init__.pyi lists all that the pages and the command line may use. Each name loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
