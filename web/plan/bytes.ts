const UNITS = ['kilobyte', 'megabyte', 'gigabyte']

/** Such as `48.3 MB`. */
export function formatBytes(bytes: number, language: string): string {
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), UNITS.length)
  const format = new Intl.NumberFormat(language, { style: 'unit', unit: UNITS[power - 1], maximumFractionDigits: 1 })
  return format.format(bytes / 1000 ** power)
}
