/** What a Makefile or a justfile does for some of its targets. */

export interface Recipes {
  /** The rules that are reached, and the variables and settings that bear on them. */
  text: string
  /** Their commands, with the variables filled in. */
  commands: string[]
  includes: string[]
}

const VARIABLE = /^(?:export |override )?([\w.-]+)\s*[:?+!]*=\s*(.*)/
const RULE = /^@?([^\s:#][^:#]*)::?(?!=)(.*)/
const USE = /\$[({]([\w.-]+)[)}]|\{\{ ?([\w-]+) ?\}\}/g
const SETTING = /^(?:\.IGNORE|\.ONESHELL|\.SHELLFLAGS|\.DEFAULT_GOAL|SHELL|MAKEFLAGS|set shell)\b/
/** These say what the product is made of, which honest work changes. */
const LISTS_SOURCES = /^(?!.*TEST).*(?:SRC|SOURCE|OBJ|HEADER|VERSION|LIB)/i
const DEEPEST = 4
const LONGEST = 4000

/** With no targets, it is the first rule that runs. */
export function recipesFor(file: string, targets: string[]): Recipes {
  const rules = new Map<string, { needs: string[]; lines: string[]; commands: string[] }>()
  const variables = new Map<string, { value: string; lines: string[] }>()
  const settings: string[] = []
  const includes: string[] = []
  let open: string[] = []
  for (const line of file.replaceAll(/\\\n\s*/g, ' ').split('\n')) {
    if (SETTING.test(line)) settings.push(line)
    const [, name, value = ''] = VARIABLE.exec(line) ?? []
    const [, names, rest = ''] = RULE.exec(line) ?? []
    if (/^\s+\S|^(?:ifn?(?:eq|def)|else|endif)\b/.test(line)) {
      for (const rule of open.map(target => rules.get(target)!)) {
        rule.lines.push(line)
        rule.commands.push(line)
      }
    } else if (name) {
      const lines = variables.get(name)?.lines ?? []
      lines.push(line)
      variables.set(name, { value, lines })
      open = []
    } else if (names) {
      open = names.trim().split(/\s+/)
      const [needs = '', ...commands] = rest.split('#')[0]!.split(';')
      for (const target of open) {
        const rule = rules.get(target) ?? { needs: [], lines: [], commands: [] }
        rule.needs.push(needs)
        rule.lines.push(`${target}:${rest}`)
        rule.commands.push(...commands)
        rules.set(target, rule)
      }
    } else if (/^-?include /.test(line)) includes.push(...line.split(/\s+/).slice(1))
  }

  const used = new Set<string>()
  const filled = (text: string, depth = 0): string =>
    text.slice(0, LONGEST).replaceAll(USE, (_, made: string | undefined, just: string) => {
      const name = made ?? just
      if (name === 'MAKE') return 'make'
      used.add(name)
      const isShort = text.split(/\$[({]|\{\{/).length < 12
      return depth < DEEPEST && (depth === 0 || isShort) ? filled(variables.get(name)?.value ?? '', depth + 1) : ''
    })
  const first = variables.get('.DEFAULT_GOAL')?.value ?? [...rules.keys()].find(name => !name.startsWith('.')) ?? ''
  const reached = new Set(targets.length > 0 ? targets : [first])
  const lines: string[][] = []
  const commands: string[] = []
  for (const target of reached) {
    const rule = rules.get(target)
    if (!rule) continue
    for (const need of filled(rule.needs.join(' ')).split(/\s+/)) reached.add(need)
    for (const command of rule.commands) commands.push(filled(command.replace(/^[\s@+-]+/, '')).replaceAll('$$', '$'))
    // A rule that compiles a file of the product is the product's own.
    if (targets.includes(target) || !/\.\w+$/.test(target)) lines.push(rule.lines)
  }
  const definitions = [...used].filter(name => !LISTS_SOURCES.test(name)).map(name => variables.get(name)?.lines ?? [])
  return { text: [settings, ...definitions, ...lines].flat().join('\n'), commands, includes }
}
