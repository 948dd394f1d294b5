from clicks import cells, start


def classify(qtbot, window, scheme):
    tab = window.tab("Classify")
    tab.editor.enter(scheme)
    start(qtbot, tab)
    return tab.view


def test_a_regression_shows_wekas_errors_and_its_residuals(explorer, qtbot):
    view = classify(qtbot, explorer("cpu"), "LinearRegression")
    page = view.page("Coefficients")
    qtbot.waitUntil(lambda: "CHMIN" in page.notes.text())
    assert cells(page.table, "Term")[:2] == ["Intercept", "MYCT"]
    assert cells(page.table, "t")[:2] == ["-7.0035", "2.8127"]
    assert "R²: 0.8648" in page.fit.text()
    residuals = view.page("Residuals")
    assert residuals.plot.describe
    assert residuals.normal_plot.describe


def test_separation_is_named_on_the_page(explorer, qtbot):
    view = classify(qtbot, explorer("weather.nominal"), "Logistic")
    assert "Residuals" not in view.titles
    page = view.page("Coefficients")
    qtbot.waitUntil(lambda: "outlook = overcast" in page.notes.text())
    assert set(cells(page.table, "Not estimable")) == {"separation"}
