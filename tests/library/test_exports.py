"""Each format is loaded by the page's own snippet, in its real runtime, in a process without our package."""

import codecs
import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import openpyxl
import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.formats import FORMATS, script, snippet, usual_format
from linreg_core.formats.shared.files import to_csv
from linreg_core.formats.shared.graph import graph_as_dot, predict_function
from linreg_core.model.expression import Inputs, Prediction, operate
from linreg_core.training.optimizers import OPTIMIZERS
from tests.library.test_terms import cars

TESTS = Path(__file__).parents[1]
YEARS = pd.DataFrame({"year": np.arange(1960.0, 2020)}).assign(y=lambda f: np.sin(f.year / 9))
FAR = pd.DataFrame({"x": 1e9 + np.arange(0, 30, 0.7)}).assign(y=lambda f: np.sqrt(f.x - 1e9))
CARS = cars()
DERIVED = [
    "a",
    "a^2",
    "b*g",
    "h",
    "g*h",
    "1/(b + 273.15)^9",
    "log10(c)*sqrt(a)",
    "sin(a) - cos(b)",
    "exp(-abs(a - 2))",
    "2^a",
]

# Run after the snippet, which has loaded `model`.
PREDICT = {
    "keras": "out = model.predict_on_batch(X)",
    "savedmodel": "out = model.signatures['serving_default'](inputs=tf.constant(X))['output_0'].numpy()",
    "onnx": "out = model.run(None, {'inputs': X})[0]",
    "tflite": "runner = model.get_signature_runner(); [out] = runner(inputs=X.astype('float32')).values()",
}


@pytest.fixture(scope="module")
def runs(mixed):
    return {
        "mixed": lr.train(lr.Dataset(mixed, "@y", mixed.columns[:3], degree=2, test_share=0.2)),
        "origin": lr.train(lr.Dataset(mixed, "@y", mixed.columns[[2, 0]]), lr.Settings(intercept=False)),
        "derived": lr.train(lr.Dataset(CARS, "log(y)", DERIVED, baselines={"g": "r"}, sigma="w")),
        "years": lr.train(lr.Dataset(YEARS, "y", ["year"], degree=8)),
        "dated": lr.train(lr.Dataset(mixed, "when", ["@y"])),
        "far": lr.train(lr.Dataset(FAR, "y", ["x"], degree=2)),
    }


def raw_matrix(run):
    """Built from the stated column names alone."""
    frame, columns = run.data.frame, []
    for name in run.model.basis.input_names:
        if name not in frame:
            column, _, level = name.partition(" = ")
            columns.append(frame[column] == level)
        elif frame[name].dtype.kind == "M":
            columns.append((frame[name] - pd.Timestamp(0)).dt.days)
        else:
            columns.append(frame[name])
    return np.column_stack(columns).astype(float)


def assert_predicts(run, predictions, tolerance):
    frame = run.data.frame
    error = np.abs(np.ravel(predictions) - run.model.predict(frame)).max()
    assert error <= tolerance * run.data.train.y.std()


def fresh_python(code, folder):
    barred = "import sys; sys.modules['linreg_core'] = None\n"
    result = subprocess.run([sys.executable, "-c", barred + code], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def save(run, format, folder):
    folder.mkdir(exist_ok=True)
    (path := folder / FORMATS[format].file_name).write_bytes(lr.export(run, format))
    return path


@pytest.mark.parametrize("format", PREDICT)
def test_tensor_formats_predict_from_raw_values(runs, format, tmp_path):
    chosen = {name: run for name, run in runs.items() if name != "far" or format not in ("tflite", "keras")}
    code = "import os, numpy as np\n"
    for name, run in chosen.items():
        save(run, format, tmp_path / name)
        np.save(tmp_path / name / "X.npy", raw_matrix(run))
        code += f"os.chdir({str(tmp_path / name)!r})\n{snippet(run, format)}\n"
        code += f"X = np.load('X.npy')\n{PREDICT[format]}\nnp.save('out.npy', out)\n"
    fresh_python(code, tmp_path)
    for name, run in chosen.items():
        assert_predicts(run, np.load(tmp_path / name / "out.npy"), 1e-4 if format == "tflite" else 1e-9)


def test_tensorflow_js_predicts_under_node(runs, tmp_path):
    if not (shutil.which("node") and (TESTS / "node_modules").is_dir()):
        pytest.skip("needs Node, and `npm install` in tests/")
    program = """
    const tf = require("@tensorflow/tfjs"), fs = require("fs");
    const fetchFunc = async (url) => new Response(fs.readFileSync(url.split("/").pop()));
    tf.loadGraphModel(tf.io.http("http://127.0.0.1/model.json", { fetchFunc })).then((model) => {
      const out = model.predict(tf.tensor2d(JSON.parse(fs.readFileSync("X.json")))).arraySync();
      fs.writeFileSync("out.json", JSON.stringify(out));
    });"""
    for name in ("mixed", "origin", "years", "derived"):
        shutil.unpack_archive(save(runs[name], "tfjs", tmp_path), tmp_path)
        (tmp_path / "X.json").write_text(json.dumps(raw_matrix(runs[name]).tolist()))
        environment = os.environ | {"NODE_PATH": str(TESTS / "node_modules")}
        subprocess.run(
            ["node", "-e", program], cwd=tmp_path, env=environment, check=True, capture_output=True
        )
        assert_predicts(runs[name], json.loads((tmp_path / "out.json").read_text()), 1e-4)


def test_every_format_is_a_translation_of_the_models_expression(tmp_path):
    """Given an expression of other shapes than any basis makes, each format follows it."""
    import keras

    model = lr.least_squares(lr.Dataset(lr.generate(features=2), "y", ["x1", "x2"]))
    terms = [operate("-", operate("^", Inputs((0,)), 3), -0.5), operate("/", Inputs((1,)), 4)]
    model.__dict__["expression"] = Prediction(terms, np.array([2.0, -3.0]), 0.25, input_count=2)
    X = np.array([[1.5, 2.0], [-1.0, 8.0]])
    expected = 2 * (X[:, 0] ** 3 + 0.5) - 3 * X[:, 1] / 4 + 0.25
    (tmp_path / "model.keras").write_bytes(lr.export(model, "keras"))
    formula = lr.export(model, "formula").decode().split(",")[2].replace("^", "**")
    for predicted in (
        model.predict(pd.DataFrame(X, columns=["x1", "x2"])),
        keras.saving.load_model(tmp_path / "model.keras")(X),
        predict_function(model)(X),
        onnxruntime.InferenceSession(lr.export(model, "onnx")).run(None, {"inputs": X})[0],
        eval(formula, {"A2": X[:, 0], "B2": X[:, 1]}),
        eval(script._as_python(terms), {"rows": X, "np": np}) @ [2, -3] + 0.25,
    ):
        np.testing.assert_allclose(np.ravel(predicted), expected)


@pytest.mark.parametrize("format", [*PREDICT, "tfjs"])
def test_tensor_formats_state_their_columns(runs, format):
    content = lr.export(runs["mixed"].model, format)
    if zipfile.is_zipfile(buffer := io.BytesIO(content)):
        archive = zipfile.ZipFile(buffer)
        content = b"".join(map(archive.read, archive.namelist()))
    assert json.dumps(runs["mixed"].model.basis.input_names).encode() in content


@pytest.mark.parametrize("format", ["tflite", "tfjs"])
def test_float32_formats_refuse_what_they_cannot_hold(runs, format):
    with pytest.raises(lr.InputError, match=r'float32.*"x" is near 1e9'):
        lr.export(runs["far"].model, format)


def test_keras_is_refused_where_predict_would_round_the_inputs_too_far(runs):
    with pytest.raises(lr.InputError, match=r'rounds its inputs.*"x" is near 1e9'):
        lr.export(runs["far"].model, "keras")
    week = pd.DataFrame({"day": pd.date_range("2024-05-01", periods=7), "y": [1, 2, 4, 5, 7, 8, 9]})
    harmless = [lr.Dataset(week, "y", ["day"]), lr.Dataset(lr.generate(intercept=1e9), "y", ["x"])]
    formats = [usual_format(lr.least_squares(data)) for data in (runs["far"].data, *harmless)]
    assert formats == ["savedmodel", "keras", "keras"]


def test_the_oldest_keras_that_the_docs_name_predicts_in_the_ordinary_way(runs, tmp_path):
    oldest = re.search(r"Keras (\d+\.\d+) or later", (TESTS.parent / "docs/exports.md").read_text("utf-8"))[1]
    assert oldest in FORMATS["keras"].purpose
    install = ["install", "--no-deps", "--target", tmp_path / "site", f"keras=={oldest}.0"]
    if subprocess.run([sys.executable, "-m", "pip", *install], capture_output=True).returncode:
        pytest.skip(f"needs pip to fetch Keras {oldest}")
    save(runs["derived"], "keras", tmp_path)
    np.save(tmp_path / "X.npy", raw_matrix(runs["derived"]))
    code = f"sys.path.insert(0, 'site')\n{snippet(runs['derived'], 'keras')}\nprint(keras.__version__)\n"
    code += "np.save('out.npy', model.predict(np.load('X.npy'), verbose=0))"
    assert fresh_python(code, tmp_path).split()[-1] == f"{oldest}.0"
    assert_predicts(runs["derived"], np.load(tmp_path / "out.npy"), 1e-4)


def test_where_terms_cancel_float64_formats_differ_only_by_the_rounding_of_their_sum():
    x = np.exp(1.5 * np.random.RandomState(2).standard_normal(2_000))
    model = lr.least_squares(lr.Dataset(pd.DataFrame({"x": x, "y": np.log(x)}), "y", ["x"], degree=10))
    sizes = np.abs(model.basis.matrix([x])) @ np.abs(model.parameters)
    assert "1e-14" in (TESTS.parent / "docs/exports.md").read_text("utf-8") and sizes.max() > 1e8
    for predicted in (
        predict_function(model)(x[:, None]).numpy(),
        onnxruntime.InferenceSession(lr.export(model, "onnx")).run(None, {"inputs": x[:, None]})[0],
    ):
        assert (np.abs(predicted[:, 0] - model.predict_values([x])) <= 1e-14 * sizes).all()


def convert(path, locale):
    """The workbook as LibreOffice computes it, in a region's own way of writing numbers and formulas."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice Calc")
    (profile := path.parent / "profile/user").mkdir(parents=True)
    (profile / "registrymodifications.xcu").write_text(
        '<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item '
        'oor:path="/org.openoffice.Setup/L10N"><prop '
        f'oor:name="ooSetupSystemLocale"><value>{locale}</value></prop></item></oor:items>'
    )
    options = [
        f"-env:UserInstallation={profile.parent.as_uri()}",
        *["--infilter=CSV:9,,76"] * (path.suffix == ".csv"),
    ]
    command = ["soffice", *options, "--headless", "--convert-to", "xlsx", "--outdir", "out", path.name]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    return openpyxl.load_workbook(path.parent / "out" / f"{path.stem}.xlsx", data_only=True)


def test_the_decimal_comma_formula_computes_in_a_german_sheet(tmp_path):
    frame = lr.generate(30).assign(kind=["a, b.", "c"] * 15)
    model = lr.least_squares(lr.Dataset(frame, "y", ["x", "kind"], degree=2))
    formula = lr.export(model, "formula_decimal_comma").decode()
    (tmp_path / "in.csv").write_text(f"x\tkind\n0,25\ta, b.\t{formula}\n", "utf-8")
    expected = model.predict(pd.DataFrame({"x": [0.25], "kind": ["a, b."]}))[0]
    assert convert(tmp_path / "in.csv", "de-DE").active["C2"].value == pytest.approx(expected, rel=1e-12)


def test_the_formula_computes_in_libreoffice(runs, tmp_path):
    book = openpyxl.Workbook()
    for name, run in runs.items():
        sheet, frame = book.create_sheet(name), run.data.frame[list(run.model.basis.by_name)]
        # In a file, as opposed to typed, functions newer than 2007 carry this prefix.
        formula = lr.export(run, "formula").decode().replace("IFS(", "_xlfn.IFS(")
        for row, values in enumerate([*frame.itertuples(index=False), [None] * frame.shape[1]], start=2):
            for column, value in enumerate(values, start=1):
                cell = sheet.cell(row, column, value)
                if isinstance(value, str):
                    cell.data_type = "s"
            filled = openpyxl.formula.translate.Translator(formula, "I2").translate_formula(f"I{row}")
            sheet.cell(row, 9, filled).number_format = "yyyy-mm-dd" if name == "dated" else "0.0"
    book.save(tmp_path / "in.xlsx")
    computed = convert(tmp_path / "in.xlsx", "en-US")
    for name, run in runs.items():
        *values, blank = (cell.value for cell in computed[name]["I"][1:])
        assert blank == "#N/A"
        if name == "dated":
            values = (pd.to_datetime(values) - pd.Timestamp(0)) / pd.Timedelta(days=1)
        assert_predicts(run, values, 1e-9 if name != "far" else 1e-7)  # a sheet keeps 15 digits of x


@pytest.mark.parametrize("csv_cells", [10, 10_000])
def test_the_script_runs_on_its_own(runs, tmp_path, monkeypatch, csv_cells):
    monkeypatch.setattr(script, "_MAX_CSV_CELLS", csv_cells)
    shutil.unpack_archive(save(runs["mixed"], "script", tmp_path), tmp_path)
    printed = fresh_python("import runpy; runpy.run_path('train.py')", tmp_path)
    assert float(printed.split()[-1]) == pytest.approx(runs["mixed"].loss[-1], rel=1e-9)
    assert len((tmp_path / "train.py").read_text().splitlines()) < 65


@pytest.mark.parametrize("scaling", ["decorrelate", "standardize"])
def test_the_script_repeats_a_weighted_run_of_derived_terms(runs, scaling, tmp_path):
    data = runs["derived"].data.but(exclude=[3, 4])
    run = lr.train(data, lr.Settings("sgd", 0.002, 3, 16, scaling))
    shutil.unpack_archive(save(run, "script", tmp_path), tmp_path)
    assert_predicts(run, runpy.run_path(str(tmp_path / "train.py"))["predict"](raw_matrix(run)), 1e-5)
    assert "without 2 rows set aside" in (tmp_path / "train.py").read_text()


def test_another_program_can_predict_by_the_rule_in_the_json(runs):
    stored, frame = json.loads(lr.export(runs["derived"], "json")), runs["derived"].data.frame
    scope = vars(np) | dict(frame.items())
    inputs = [*raw_matrix(runs["derived"]).T]
    inputs += [eval(each["name"].replace("^", "**"), scope) for each in stored["derived"]]
    total = stored["bias"]
    for term in stored["terms"]:
        factors = [term, *term.get("times", [])]
        powers = [
            ((inputs[each["input"]] - each["centre"]) / each["scale"]) ** each["power"] for each in factors
        ]
        total += term["weight"] * np.prod(powers, axis=0)
    assert_predicts(runs["derived"], total, 1e-9)


@pytest.mark.parametrize(("number", "name"), list(enumerate(OPTIMIZERS)))
def test_the_script_repeats_an_unfinished_run(mixed, number, name, tmp_path):
    scaling = ["decorrelate", "standardize", "none"][number % 3]
    settings = lr.Settings(
        name,
        1e-4 if scaling == "none" else 0.02,
        4,
        [None, 30][number % 2],
        scaling,
        number % 4 != 1,
        l1=0.05 * (number > 6),
        l2=0.1 * (number > 6),
    )
    run = lr.train(lr.Dataset(mixed, "@y", mixed.columns[[0, 2]], degree=2), settings)
    shutil.unpack_archive(save(run, "script", tmp_path), tmp_path)
    assert_predicts(run, runpy.run_path(str(tmp_path / "train.py"))["predict"](raw_matrix(run)), 1e-5)


def test_tensorboard_reads_the_log(runs, tmp_path):
    run = runs["mixed"]
    shutil.unpack_archive(save(run, "tensorboard", tmp_path), tmp_path)
    code = """
import json
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
log = EventAccumulator("logs").Reload()
scalars = {tag: [event.value for event in log.Scalars(tag)] for tag in log.Tags()["scalars"]}
print(json.dumps([scalars, [node.op for node in log.Graph().node]]))"""
    scalars, operations = json.loads(fresh_python(code, tmp_path))
    np.testing.assert_allclose([scalars["loss"], scalars["test_loss"]], [run.loss, run.test_loss], rtol=1e-6)
    assert scalars["weights/coefficient of when"][-1] == pytest.approx(run.model.coefficients["when"])
    assert {"Pow", "MatMul"} <= set(operations)


def test_pandas_reads_the_history(runs, tmp_path):
    run = runs["mixed"]
    history = pd.read_csv(save(run, "history", tmp_path), index_col="epoch")
    np.testing.assert_allclose(history.loss, run.loss, rtol=1e-14)
    np.testing.assert_allclose(
        history.iloc[7, 2:], [run.model_at(7).intercept, *run.model_at(7).coefficients]
    )
    assert "200" in fresh_python(snippet(run, "history"), tmp_path)


def test_json_loads_back_exactly(runs):
    for run in runs.values():
        model = lr.load_model(lr.export(run.model, "json"))
        np.testing.assert_array_equal(model.predict(run.data.frame), run.model.predict(run.data.frame))
        assert model.origin["metrics"]["mse"] == run.loss[-1] and model.origin["settings"]["epochs"] == 200
        assert lr.export(model, "json") == lr.export(run.model, "json")


def test_json_holds_the_metrics_of_its_own_epoch(runs):
    run = runs["mixed"]
    stored = json.loads(lr.export(model := run.model_at(3), "json"))
    train, test = (run.data.frame.loc[run.data.labels(rows)] for rows in (run.data.train, run.data.test))
    mse, test_mse = (np.mean((model.predict(part) - part["@y"]) ** 2) for part in (train, test))
    expected = {"rows": 64, "mse": mse, "test_mse": test_mse, "r_squared": 1 - mse / np.var(train["@y"])}
    assert stored["metrics"] == pytest.approx(expected) and (stored["epoch"], stored["status"]) == (
        3,
        "stopped",
    )


def test_a_version_1_model_still_opens():
    model = lr.load_model(TESTS / "stored/model-v1.json")
    row = pd.DataFrame({"flipper_length_mm": [210], "species": ["Gentoo"]})
    assert model.predict(row)[0] == pytest.approx(4698.893082764722, rel=1e-12)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"coefficient": ', '"coefficient": 1', 1), "edited"),
        (lambda text: text.replace('"degree": 2', '"degree": 99999999'), "edited"),
        (lambda _: "[]", "not a Linreg Lab model"),
    ],
)
def test_a_damaged_model_file_is_refused(edit, cause):
    with pytest.raises(lr.InputError, match=cause):
        lr.load_model(edit((TESTS / "stored/model-v1.json").read_text()).encode())


def test_csv_cells_stay_text():
    frame = pd.DataFrame({"=1+1": ["@cmd", "-2.5", "-a", 'q"\nr', None], "n": [-1.0, 2, 3, 4, np.nan]})
    back = pd.read_csv(io.BytesIO(to_csv(frame)), skip_blank_lines=False)
    assert list(back["'=1+1"][:4]) == ["'@cmd", "-2.5", "'-a", 'q"\nr']
    np.testing.assert_array_equal(back.n, frame.n)


def test_csv_is_marked_as_utf8_and_can_use_decimal_commas():
    content = to_csv(pd.DataFrame({"Größe": ["1,5"], "prediction": [2.25]}), ";", ",")
    assert content.startswith(codecs.BOM_UTF8)
    assert pd.read_csv(io.BytesIO(content), sep=";", decimal=",").to_dict("list") == {
        "Größe": [1.5],
        "prediction": [2.25],
    }


def test_a_diverged_model_is_not_exported(runs):
    run = lr.train(runs["far"].data, lr.Settings(learning_rate=5))
    with pytest.raises(lr.InputError, match="diverged"):
        lr.export(run.model, "keras")
    with pytest.raises(lr.InputError, match="no export format"):
        lr.export(run.model, "pickle")


def test_simultaneous_exports_do_not_mix_or_leave_files(runs, tmp_path, monkeypatch):
    import keras

    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    work = [(name, format) for format in FORMATS for name in ("mixed", "origin", "years")]
    with ThreadPoolExecutor(6) as pool:
        files = dict(zip(work, pool.map(lambda job: lr.export(runs[job[0]], job[1]), work), strict=True))
    assert not list(scratch.iterdir())
    for name in ("mixed", "origin", "years"):
        (tmp_path / "model.keras").write_bytes(files[name, "keras"])
        assert_predicts(
            runs[name], keras.saving.load_model(tmp_path / "model.keras")(raw_matrix(runs[name])), 1e-9
        )


def test_the_drawn_graph_has_the_real_operations_and_no_user_text(runs):
    dot = graph_as_dot(runs["mixed"].model)
    assert '"pow" -> "weighted"' in dot and "size" not in dot.replace("fontsize", "")
