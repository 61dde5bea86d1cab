"""Everything that knows about Streamlit or Plotly."""
