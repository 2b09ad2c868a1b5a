// The page of a difference.

/**
 * @param {string} id
 * @param {TableData} data
 * @param {Choices} choices
 */
function changePanel(id, data, choices) {
  unpack(data);
  // The standouts begin after the first 20 keys, and a key has up to five rows.
  const table = new Table(data, id === "keys" ? 100 : 25);
  const node = panel(id, data.title, ...(id === "keys" ? [searchBox(choices)] : []));
  node.append(element("div", "card", table.node));
  if (id !== "overview") choices.watch(["search"], () => table.filter(searchTest(choices)));
  return node;
}

/**
 * @param {DiffData} data
 * @param {Choices} choices
 */
function diffPanels({ totals, changes, standouts }, choices) {
  if (!changes) return [];
  return Object.entries({ overview: totals, keys: changes, standouts }).flatMap(([id, data]) =>
    data ? [changePanel(id, data, choices)] : [],
  );
}
