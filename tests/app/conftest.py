import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from linreg_core.experiment.links import to_query
from linreg_core.ui.server.app import SHELL
from linreg_core.ui.server.paths import PAGES


@pytest.fixture
def open_app():
    """The real shell and pages, without a browser."""
    config.set_option("client.showErrorDetails", "full")

    def start(experiment=None, page="train"):
        app = AppTest.from_file(SHELL, default_timeout=60)
        app.query_params.update(to_query(experiment, include_private=True) if experiment else {})
        app.run()
        return app if page == "train" else app.switch_page(str(PAGES / f"{page}.py")).run()

    return start
