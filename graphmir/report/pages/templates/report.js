"use strict";

const collator = new Intl.Collator("en", { numeric: true });

function sortBy(header) {
  const table = header.closest("table");
  const descending = header.ariaSort === "ascending";
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
  const sign = descending ? -1 : 1;
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[header.cellIndex]);
    // Empty cells go last in either direction.
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
    if (a.dataset.order && b.dataset.order) return sign * (a.dataset.order - b.dataset.order);
    return sign * collator.compare(a.textContent, b.textContent);
  });
  table.tBodies[0].append(...rows);
}

function filterRows(input) {
  const wanted = input.value.trim().toLowerCase();
  for (const row of input.closest(".table").querySelectorAll("tbody tr")) {
    row.hidden = ![...row.cells].some((cell) => cell.textContent.toLowerCase().includes(wanted));
  }
}

const zoom = document.querySelector("dialog");

document.addEventListener("input", ({ target }) => filterRows(target));
document.addEventListener("click", ({ target }) => {
  if (zoom.open) {
    zoom.close();
  } else if (target.closest("th")) {
    sortBy(target.closest("th"));
  } else if (target.matches("figure img")) {
    zoom.replaceChildren(Object.assign(new Image(), { src: target.src, alt: target.alt }));
    zoom.showModal();
  } else if (target.matches("a.subject")) {
    document.querySelector(target.hash).open = true;
  }
});
window.addEventListener("beforeprint", () => {
  for (const run of document.querySelectorAll(".run")) run.open = true;
});
