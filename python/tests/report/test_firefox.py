"""The report as Firefox shows and prints it. Playwright cannot drive Debian's, so Mozilla's own client does."""

from base64 import b64decode

import pytest

marionette = pytest.importorskip("marionette_driver.marionette", reason="marionette_driver is not installed")
Keys = pytest.importorskip("marionette_driver.keys").Keys

# Left to itself, Firefox looks up Mozilla's hosts.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@pytest.fixture(scope="module")
def firefox(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    program = installed("firefox-esr", "firefox")
    client = marionette.Marionette(
        bin=program, port=0, headless=True, prefs=OFFLINE, workspace=str(folder), gecko_log=str(folder)
    )
    client.start_session()
    yield client
    client.cleanup()
    client.instance = None  # Else its profile is cleared only as Python exits, and noisily.


def one(firefox, selector):
    return firefox.find_element("css selector", selector)


def texts(firefox, selector):
    return [element.text for element in firefox.find_elements("css selector", selector)]


def test_a_patient_is_found_and_the_table_filtered_by_keyboard(study, firefox):
    firefox.navigate(study.page.as_uri())
    one(firefox, "#map input[type=search]").send_keys("007")
    assert set(texts(firefox, ".names text")) == {"007", *study.neighbours["007"]}
    one(firefox, "select[name=show]").send_keys(Keys.DOWN)
    assert texts(firefox, ".calls tbody th") == ["halfway", "stranger", "broken"]
    one(firefox, "#calls input[type=search]").send_keys("half")
    one(firefox, ".locate").send_keys(Keys.ENTER)
    assert texts(firefox, ".chosen h3") == ["halfway"]


def test_nothing_overlaps_or_is_cut_on_a_phone(wordy, firefox, faults_of_layout, tmp_path):
    """Firefox has no window as narrow as a phone, so a frame stands in."""
    phone = tmp_path / "phone.html"
    phone.write_text(f'<iframe src="{wordy.page.as_uri()}" width="390" height="800"></iframe>')
    firefox.navigate(phone.as_uri())
    firefox.switch_to_frame(0)
    assert firefox.execute_script("return innerWidth") == 390
    assert firefox.execute_script(f"return {faults_of_layout}") == []


def test_a_card_prints_on_one_page_and_the_report_follows_the_filter(study, wordy, firefox, pages_of):
    def printed():
        return pages_of(b64decode(firefox._send_message("WebDriver:Print", {}, key="value")))

    firefox.navigate(max(wordy.page.parent.glob("report_cards/*"), key=lambda card: card.stat().st_size).as_uri())
    assert len(printed()) == 1
    firefox.navigate(study.page.as_uri())
    one(firefox, "#calls input[type=search]").send_keys("broken")
    paper = " ".join(printed())
    assert "broken" in paper
    assert "stranger" not in paper
