"""The Streamlit pages and the command line."""
