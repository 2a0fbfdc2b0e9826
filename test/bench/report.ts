import { availableParallelism, cpus } from 'node:os'

export interface Figure {
  name: string
  value: number
  unit?: string
  /** The most that the value may be. */
  target?: number
}

/** The longest wait for a usable screen that a person does not notice. */
export const USABLE_MS = 150

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!

/** Prints the figures, and makes the process fail if one misses its target. */
export function report(figures: Figure[]): void {
  console.log(
    `\nNode ${process.versions.node}, ${process.platform}, ${availableParallelism()} cores (${cpus()[0]?.model})\n`,
  )
  const width = Math.max(...figures.map(({ name }) => name.length))
  for (const { name, value, unit = '', target } of figures) {
    const met = target === undefined || value <= target
    const verdict = target === undefined ? '' : `${met ? 'within' : 'MISSES'} ${target}${unit}`
    console.log(`${name.padEnd(width)}  ${String(Number(value.toFixed(2))).padStart(9)}${unit.padEnd(4)} ${verdict}`)
    if (!met) process.exitCode = 1
  }
}
