from linreg_core.ui.panels.export import formats_panel, report_panel
from linreg_core.ui.panels.shared import verdict

if run := verdict.finished_run():
    if not verdict.is_held_back("report and its figures are"):
        report_panel.show_report(run)
    formats_panel.show_formats(run)
    formats_panel.show_tensorflow(run)
