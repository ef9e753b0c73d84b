"""All of whyrec's logic. Nothing here imports streamlit."""
