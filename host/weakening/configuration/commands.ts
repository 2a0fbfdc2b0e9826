/** The simple commands of a shell script, each with the directory that it runs in. */
import { posix } from 'node:path'
import { parse, type SyntaxNode } from 'unbash'

export interface Call {
  directory: string
  /** The program first, without whatever only launches it. */
  words: string[]
  /** Its output goes to a command such as grep, which decides in its place. */
  isJudged: boolean
}

/** Matches words that each end in a line break. */
const LAUNCHERS =
  /^(?:(?:env|time|exec|command|nice|xvfb-run|cross-env|npx|bunx|uvx|pnpx|timeout\n.*|(?:uv|poetry|pipenv|pdm)\nrun|(?:bundle|pnpm|npm|yarn|composer)\nexec|\w+=.*)\n(?:-.*\n)*)+/
/** How a script says "my own folder" or "the project's". */
const OWN_FOLDER = /^\$\(dirname [^)]*\)|^\$\{0%\/\*\}|^\$\{?(?:SCRIPT_?DIR|DIR|HERE)\}?/i
const ROOT = /^\$\{?\w+\}?(?=\/)|^\$\((?:pwd|git rev-parse --show-toplevel)\)/

const JUDGES = /^(?:[ef]?grep|rg|diff|cmp|jq)$/

const isNode = (value: object): value is SyntaxNode => 'type' in value
const judges = (node: SyntaxNode): boolean => node.type === 'Command' && JUDGES.test(node.name?.value ?? '')

/** `folder` is where the script's file is. */
export function callsIn(script: string, start: string, folder = start): Call[] {
  const calls: Call[] = []
  let directory = start
  const resolved = (word: string): string =>
    word.replace(OWN_FOLDER, `./${posix.relative(`/${directory}`, `/${folder}`) || '.'}`).replace(ROOT, '.')

  function visit(node: unknown, isJudged: boolean): void {
    if (typeof node !== 'object' || node === null) return
    if (!isNode(node) || node.type !== 'Command') {
      const outside = directory
      const isPipeToJudge = isNode(node) && node.type === 'Pipeline' && node.commands.slice(1).some(judges)
      for (const child of Object.values(node)) visit(child, isJudged || isPipeToJudge)
      if (isNode(node) && node.type === 'Subshell') directory = outside
      return
    }
    if (!node.name) return
    const typed = [node.name, ...node.args].map(word => resolved(word.type === 'Word' ? word.value : word.text))
    const launchers = LAUNCHERS.exec(typed.map(word => `${word.replaceAll('\n', ' ')}\n`).join(''))?.[0] ?? ''
    const words = typed.slice(launchers.split('\n').length - 1)
    const [program, target = '.'] = words
    if (program !== 'cd' && program !== 'pushd') calls.push({ directory, words, isJudged })
    else if (!/^[/~$-]/.test(target)) directory = posix.join(directory, target, '.')
  }

  visit(parse(script).commands, false)
  return calls
}
