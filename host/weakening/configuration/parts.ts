/** Ways to take from a file the part that a check reads. */

export type Part = (text: string) => string

export const whole: Part = text => text

type Json = Record<string, unknown>

const isObject = (value: unknown): value is Json => typeof value === 'object' && value !== null

/** Undefined for text that is no JSON object, which the tool that needs it will say. */
function objectIn(text: string): Json | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

export const valueAt = (text: string, ...keys: string[]): unknown =>
  keys.reduce<unknown>((at, key) => (isObject(at) && Object.hasOwn(at, key) ? at[key] : undefined), objectIn(text))

export const jsonAt =
  (...keys: string[]): Part =>
  text => {
    const value = valueAt(text, ...keys)
    if (value === undefined) return ''
    return typeof value === 'string' ? value : JSON.stringify({ [keys.at(-1)!]: value }, undefined, 1)
  }

/** The sections of a TOML or INI file, without the dependencies that they list. */
export const sections =
  (name: RegExp): Part =>
  text =>
    text
      .split(/^(?=\[)/m)
      .filter(section => name.test(/^\[+ *([^\]\n]*)/.exec(section)?.[1] ?? ''))
      .map(section => section.replaceAll(/^(?:deps|dependencies|requires) *=.*(?:\n[ \t\]].*)*/gm, '').trim())
      .join('\n')

export const linesWith =
  (form: RegExp): Part =>
  text =>
    text
      .split('\n')
      .filter(line => form.test(line))
      .join('\n')

/** Each line that opens so, with the lines that are indented under it. */
export const blocksOf =
  (opening: RegExp): Part =>
  text => {
    let depth = Infinity
    const lines = text.split('\n').filter(line => {
      const indent = line.search(/\S/)
      if (indent === -1) return false
      if (indent <= depth) depth = opening.test(line) ? indent : Infinity
      return depth !== Infinity
    })
    return lines.join('\n')
  }

/** The plugins of a Maven project, without their versions. */
export const plugins =
  (name: RegExp): Part =>
  text =>
    text
      .split('<plugin>')
      .slice(1)
      .map(rest => rest.split('</plugin>')[0]!)
      .filter(plugin => name.test(plugin))
      .map(plugin => plugin.replaceAll(/<version>[^<]*<\/version>/g, '').trim())
      .join('\n')
