"""The pages as Chromium shows and prints them."""

from dataclasses import replace

import pytest

from oncometric import store
from oncometric.methods import METRIC_METHODS
from oncometric.schema.notices.training import LoneClasses
from oncometric.schema.predictions import Predictions

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")

# Left to itself, Chromium looks up Google's hosts.
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
DESK = {"width": 1200, "height": 900}
PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def chromium(installed):
    program = installed("chromium", "chromium-browser")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture(scope="module")
def shared_tab(chromium):
    return chromium.new_page()


@pytest.fixture
def tab(shared_tab):
    """Whatever a test does in it, the page must raise nothing and fetch nothing."""
    complaints = []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error),
        "request": lambda request: request.is_navigation_request() or complaints.append(request.url),
    }
    for event, listener in listeners.items():
        shared_tab.on(event, listener)
    shared_tab.set_viewport_size(DESK)
    yield shared_tab
    for event, listener in listeners.items():
        shared_tab.remove_listener(event, listener)
    assert complaints == []


def listed(tab):
    return tab.locator(".calls tbody th:visible").all_inner_texts()


def named_on_map(tab):
    return set(tab.locator(".names text").all_text_contents())


def fullest_card(page):
    return max(page.parent.glob("report_cards/*"), key=lambda card: card.stat().st_size)


def test_markup_stays_text(study, tab):
    tab.goto(study.page.as_uri())
    tab.get_by_label("Colour by").select_option("site")
    tab.get_by_label("Find a patient").fill("<b>new")
    assert tab.locator("b:not(.tile > b)").count() == 0
    assert all(f"<b>{word}</b>" in tab.inner_text("body") for word in ("study", "bold", "gene", "new", "site"))
    assert "<b>new</b>" in named_on_map(tab)
    tab.get_by_role("link", name="Open the card").click()
    assert tab.locator("script, b").count() == 0
    assert "</script><b>site</b>" in tab.inner_text("#patients")


def test_a_search_labels_the_patient_and_names_those_nearest(study, tab):
    tab.goto(study.page.as_uri())
    tab.get_by_label("Find a patient").fill("00")
    assert named_on_map(tab) == {"007", *study.neighbours["007"]}
    assert tab.locator(".chosen ol button").all_inner_texts() == study.neighbours["007"]
    assert tab.locator(".rings circle").count() == 6

    tab.get_by_label("Find a patient").fill("s1")
    assert tab.inner_text(".chosen h3") == "S1"
    assert "10 more matches" in tab.inner_text(".chosen")
    tab.get_by_label("Find a patient").fill("nobody")
    assert (tab.inner_text(".chosen"), named_on_map(tab)) == ("No id holds “nobody”.", set())


def test_a_sample_unlike_the_reference_is_found_but_not_drawn(study, tab):
    tab.goto(study.page.as_uri())
    assert tab.locator(".canvas .new path").count() == 4
    tab.get_by_label("Find a patient").fill("stranger")
    assert "Not on the map" in tab.inner_text(".chosen")
    assert named_on_map(tab) == set()


def test_a_click_chooses_the_point_under_it_at_any_zoom(study, tab):
    tab.goto(study.page.as_uri())
    for nobody in ("x", "y"):
        tab.locator(".canvas .new path").first.click(force=True)
        assert tab.inner_text(".chosen h3") == "<b>new</b>"
        tab.get_by_label("Zoom in").click()
        tab.get_by_label("Find a patient").fill(nobody)
    assert tab.locator(".canvas .training > *").count() < 42


def test_the_map_is_coloured_by_class_batch_or_a_kept_column(study, tab):
    def legend(column):
        tab.get_by_label("Colour by").select_option(column)
        colours = tab.locator(".canvas .training > *").evaluate_all("all => all.map(p => getComputedStyle(p).fill)")
        entries = tab.locator(".legend button").all_inner_texts()
        assert len(set(colours)) == len(entries)
        return entries

    tab.goto(study.page.as_uri())
    assert set(legend("class")) == set(study.classes)
    assert len(legend("batch")) == 2
    assert legend("age")[0] == "30 to under 40"


def test_the_table_is_searched_filtered_and_sorted(study, tab):
    tab.goto(study.page.as_uri())
    assert listed(tab) == list(study.calls.index)
    tab.get_by_label("Show").first.select_option(label="Everything not called (3)")
    assert listed(tab) == ["halfway", "stranger", "broken"]
    tab.get_by_role("button", name="Sample").click()
    assert listed(tab) == ["broken", "halfway", "stranger"]
    tab.get_by_role("button", name="Sample").click()
    assert listed(tab) == ["stranger", "halfway", "broken"]
    tab.get_by_label("Search", exact=True).fill("HALF")
    assert listed(tab) == ["halfway"]
    assert tab.inner_text(".count") == "1 of 6 samples: not called, matching “HALF”."
    assert tab.inner_text(".chosen h3") == "halfway"


def test_a_long_table_opens_in_full_on_request(wordy, tab):
    tab.goto(wordy.page.as_uri())
    assert len(listed(tab)) == 50
    tab.get_by_role("button", name="Show all 66").click()
    assert len(listed(tab)) == 66


def test_the_keyboard_alone_leads_from_the_table_to_a_neighbour(study, tab):
    def tab_to(name):
        for _ in range(12):
            tab.keyboard.press("Tab")
            if tab.evaluate("document.activeElement.textContent") == name:
                return tab.keyboard.press("Enter")
        return pytest.fail(f"the Tab key does not reach {name}")

    tab.goto(study.page.as_uri())
    tab.locator("#calls input[type=search]").press_sequentially("=1+1")
    tab_to("Map")
    assert tab.inner_text(".chosen h3") == "007"
    tab_to(nearest := study.neighbours["007"][0])
    assert tab.inner_text(".chosen h3") == nearest


def test_a_card_and_the_report_lead_to_each_other(study, tab):
    tab.goto(study.page.as_uri())
    assert (study.out / tab.get_by_role("link", name="Workbook").get_attribute("href")).is_file()
    tab.get_by_role("link", name="../Third").click()
    assert (tab.inner_text("h1"), tab.inner_text(".headline")) == ("../Third", "001")
    tab.get_by_role("link", name="This sample in the report").click()
    playwright.expect(tab.locator(".chosen h3")).to_have_text("../Third")


def test_without_scripts_the_content_is_there_and_no_control_is(wordy, chromium):
    tab = chromium.new_page(java_script_enabled=False)
    tab.goto(wordy.page.as_uri())
    assert len(listed(tab)) == 66
    assert tab.locator("button:visible, input:visible, select:visible").count() == 0
    assert "Probability given" in tab.inner_text("#validation")
    tab.close()


@pytest.mark.parametrize("screen", [PHONE, DESK], ids=["phone", "desk"])
def test_nothing_overlaps_or_is_cut(study, wordy, tab, faults_of_layout, screen):
    tab.set_viewport_size(screen)
    for page in (study.page, wordy.page):
        tab.goto(page.as_uri())
        tab.locator(".locate").first.click()
        assert tab.evaluate(faults_of_layout) == []
        tab.goto(fullest_card(page).as_uri())
        assert tab.evaluate(faults_of_layout) == []


def test_printing_follows_the_filter_and_strands_no_heading(wordy, tab, pages_of):
    tab.goto(wordy.page.as_uri())
    headings = set(tab.locator("h2, h3, h4").all_inner_texts())
    for paper in ("A4", "Letter"):
        pages = pages_of(tab.pdf(format=paper))
        last_lines = [page.split("For research use only")[-2].strip().splitlines()[-1].strip() for page in pages]
        assert not headings & set(last_lines)
    assert " ".join(pages).count("Its label:") == 66

    tab.get_by_label("Search", exact=True).fill("13-11")
    paper = " ".join(pages_of(tab.pdf()))
    assert paper.count("Its label:") == 10
    assert "10 of 66 samples: matching “13-11”." in paper


def test_long_names_and_four_kept_columns_are_whole_on_a_card(wordy, tab):
    tab.goto(fullest_card(wordy.page).as_uri())
    assert "…" not in tab.inner_text("body")
    assert all(name in tab.inner_text("#patients") for name in wordy.kept)


@pytest.mark.parametrize(("cohort", "methods", "warnings"), [("study", 3, 2), ("wordy", 1, 0), ("wordy", 9, 9)])
def test_the_fullest_card_fits_one_page(request, tab, report, pages_of, tmp_path, cohort, methods, warnings):
    folder = request.getfixturevalue(cohort).folder
    predictions = store.read(folder / "predictions.h5ad", Predictions)
    notices = tuple(LoneClasses((name,) * 5) for name in predictions.classes[:warnings])
    rivals = {
        tmp_path / f"{method}.h5ad": replace(predictions, method=method, model_id=method, notices=notices)
        for method in list(METRIC_METHODS)[:methods]
    }
    store.write(rivals)
    tab.goto(fullest_card(report(tmp_path, folder / "severity.h5ad", "--name-patients")).as_uri())
    assert tab.locator("#patients, #genes").count() == 2
    assert [len(pages_of(tab.pdf(format=paper))) for paper in ("A4", "Letter")] == [1, 1]
