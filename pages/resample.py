from linreg_core.ui.panels.resample import samples_panel
from linreg_core.ui.panels.shared.aside import show_aside
from linreg_core.ui.state.results import current_data

samples_panel.show_samples(data := current_data())
show_aside(data)
