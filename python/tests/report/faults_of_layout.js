(() => {
  const faults = [];
  const describe = (element) => `${element.tagName} ${element.textContent.trim().slice(0, 40)}`;
  const shown = [...document.body.querySelectorAll(":not(svg *), text")].filter((element) => element.checkVisibility());
  for (const element of shown) {
    const { left, right } = element.getBoundingClientRect();
    if (left < -0.5 || right > document.documentElement.clientWidth + 0.5)
      faults.push(`off the page: ${describe(element)}`);
    const holdsText = element instanceof HTMLElement && !element.matches("input, select");
    if (holdsText && element.clientWidth && element.scrollWidth > element.clientWidth + 1)
      faults.push(`cut: ${describe(element)}`);
    if (getComputedStyle(element).overflowY === "auto") faults.push(`scrolls: ${describe(element)}`);
  }
  for (const chart of document.querySelectorAll("svg")) {
    const frame = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll("text")].filter((text) => text.textContent);
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const HALO = 4;
    boxes.forEach((box, n) => {
      if (box.left < frame.left - HALO || box.right > frame.right + HALO) faults.push(`cut: ${describe(texts[n])}`);
      const meets = (other) =>
        Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1 &&
        Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 2 * HALO;
      if (boxes.slice(n + 1).some(meets)) faults.push(`overprinted: ${describe(texts[n])}`);
    });
  }
  return faults;
})();
