"""What all scenes stand on: settings, screens, computing and data. It imports no Streamlit."""
