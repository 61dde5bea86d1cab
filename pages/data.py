import streamlit as st

from linreg_core.experiment.sources import Absent, Points
from linreg_core.ui.panels.data import column_panel, file_panel, source_panels, table_panel
from linreg_core.ui.panels.shared import obstacle, recent, uploads
from linreg_core.ui.state.results import current_frame
from linreg_core.ui.state.workspace import workspace

uploads.show_refused_file()
sources, data = st.columns([1, 2], gap="large")
with sources:
    uploads.show_uploader()
    source_panels.show_source()
    recent.show_recent()
with data:
    source = workspace().experiment.selection.source
    if isinstance(source, Absent):
        obstacle.show_absence(source)
        file_panel.show_corrections()
    else:
        column_panel.show_data()
if not isinstance(source, Absent | Points):
    table_panel.show_tables(current_frame())
