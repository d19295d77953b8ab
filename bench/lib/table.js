const cell = (value) =>
  typeof value === 'number' && !Number.isInteger(value) ? +value.toPrecision(3) : (value ?? '');
const line = (cells) => `| ${cells.join(' | ')} |`;

function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const body = rows.map((row) => line(columns.map((column) => cell(row[column]))));
  return [line(columns), line(columns.map(() => '---')), ...body].join('\n');
}

export function markdown({ gpu, browser, runs }) {
  const sections = runs.flatMap(({ run, tables, error }) => [
    `## ${run}`,
    ...Object.entries(tables).map(([title, rows]) => `${title}\n\n${table(rows)}`),
    ...(error ? [`Failed: ${error}`] : []),
  ]);
  return [`${gpu}; ${browser}`, ...sections].join('\n\n') + '\n';
}
