export type Column<Row> = [heading: string, width: number, format: (row: Row) => string];

/** Prints the head of a Markdown table, and returns a function that prints a row as soon as it is known. */
export function startTable<Row>(columns: Column<Row>[]): (row: Row) => void {
  const print = (cell: (column: Column<Row>) => string): void =>
    console.log(
      `| ${columns.map((column) => cell(column).padEnd(Math.max(column[0].length, column[1]))).join(' | ')} |`,
    );
  print(([heading]) => heading);
  print(([heading, width]) => '-'.repeat(Math.max(heading.length, width)));
  return (row) => print(([, , format]) => format(row));
}

export function formatNumber(value: number | undefined, decimals = 0): string {
  return value?.toLocaleString('en', { minimumFractionDigits: decimals, maximumFractionDigits: decimals }) ?? '';
}
