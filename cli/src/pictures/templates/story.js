/** @type {{about: {problem: string}, cases: Story[]}} */
const data = JSON.parse(element("data").textContent);

/** @param {number} index */
function openCase(index) {
  play(data.cases[index]);
  document.title = element("title").textContent = `${data.about.problem}: ${story.name}`;
  element("answer").textContent = `Answer${story.optimal ? "" : " (not proved shortest)"}: ${story.answer}`;
}

element("cases").append(...data.cases.map(({ name }) => make("option", name)));
element("cases").hidden = data.cases.length === 1;
element("cases").onchange = () => {
  openCase(element("cases").selectedIndex);
  element("cases").blur();
};
openCase(0);
