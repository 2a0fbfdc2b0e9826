/** Follows a check's command to the scripts that it runs and the tools that those start. */
import { posix } from 'node:path'
import type { Work } from '../work.ts'
import { type Call, callsIn } from './commands.ts'
import { blocksOf, jsonAt, valueAt, whole } from './parts.ts'
import { recipesFor } from './recipes.ts'
import { addLoadedFiles } from './settings.ts'
import { type Tool, TOOLS } from './tools.ts'
import { addFile, addTools, assumeRunners, isFirstVisit, type Reach, type Walk } from './walk.ts'

/** A call, taken apart. */
interface Invocation extends Call {
  args: string[]
  /** The arguments that are neither options nor their values. */
  operands: string[]
}

type Follow = (walk: Walk, call: Invocation) => Promise<void>

/** Their arguments are only text. */
const STARTS_NOTHING = /^(?:echo|printf|[ef]?grep|rg|cat|test|\[|ls|rm|mkdir|cp|mv|pip3?|which)$/
const SHELL_FILE = /\.(?:ba|z)?sh$|(?:^|\/)[^./]+$/
/** A check may also run the product itself, and to mend that is the work. */
const SERVES_CHECK =
  /(?:^|[/._-])(?:tests?|check\w*|verify|lint|validate|smoke|e2e|ci|qa|gate|selftest|runtests|setup|assert\w*)(?:[._-][^/]*)?$/i
const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|app|dist|cmd|pkg)\//
const SCRIPTS_FOLDER = /(?:^|\/)(?:scripts?|tools|hack|\.?ci)\//
const GIVES_VERDICT =
  /\bexit [1-9]|\b(?:assert\w*|diff|cmp|grep -q|FAIL\w*|unittest)\b|\b(?:go|npm|make|node) (?:--)?test\b/
const INSTALLED = /^[/~]|[$*]|node_modules\/|vendor\/|venv\//
/** The check reads only a part of these, which its tool knows. */
const SHARED_FILE = /(?:pyproject\.toml|setup\.cfg|package\.json|\.(?:c|cc|cpp))$/
const NAMES_CONFIGURATION =
  /^(?:-[cpr]|--(?:config(?:-file|uration)?|project|rcfile|require|import|ignore-path|settings|setup\w*|bootstrap))$/
const IN_DIRECTORY = /^(?:-C|--(?:prefix|cwd|dir|directory|working-dir))$/
const TAKES_VALUE = /^(?:-[CFfw]|--(?:prefix|cwd|dir|directory|working-dir|filter|workspace|file|justfile))$/
const IN_WORKSPACES = /^(?:-[rwF]|-ws|--(?:recursive|workspaces?|filter)|workspaces?)$/
const STARTS_OTHER_TOOLS = /^(?:tox|nox|hatch|pdm|poe|pre-commit)$/

const pathIn = (directory: string, path: string): string => posix.join(directory, path.replaceAll('\\', '/'))
const valueOf = (args: string[], option: RegExp): string | undefined =>
  args.find((_, index) => option.test(args[index - 1] ?? ''))
const operandsOf = (args: string[]): string[] =>
  args.filter((arg, index) => !/^-|^\d+$/.test(arg) && !TAKES_VALUE.test(args[index - 1] ?? ''))

async function followScript(walk: Walk, script: string, directory: string, folder?: string): Promise<void> {
  for (const call of callsIn(script, directory, folder)) await followCall(walk, call)
}

/** A named script of package.json, composer.json or deno.json. */
async function followEntry(walk: Walk, path: string, table: string, name: string): Promise<void> {
  if (!isFirstVisit(walk, path, name)) return
  const directory = posix.dirname(path)
  const text = (await walk.work.before(path)) ?? ''
  if (name.includes('*')) {
    const names = Object.keys(valueAt(text, table) ?? {}).filter(other => other.startsWith(name.split('*')[0]!))
    for (const other of names) await followEntry(walk, path, table, other)
    return
  }
  if (valueAt(text, table, name) === undefined && /test|check|ci|verify/.test(name)) assumeRunners(walk, directory)
  for (const entry of [`pre${name}`, name, `post${name}`]) {
    addFile(walk, path, jsonAt(table, entry))
    const scripts = [valueAt(text, table, entry)].flat().filter(script => typeof script === 'string')
    // Composer writes `@other` for another of its scripts.
    const commands = scripts.map(script => script.replace(/^@php /, '').replace(/^@/, 'composer '))
    for (const command of commands) await followScript(walk, command, directory)
  }
}

/** Only the packages that changed are followed, so the tools of the others are assumed. */
async function followWorkspaces(walk: Walk, directory: string, names: string[]): Promise<void> {
  addTools(
    walk,
    directory,
    tool => tool.family === 'js' && (tool.runsTests || names.some(name => !name.startsWith('test'))),
  )
  for (const { path } of walk.work.edits.filter(({ path }) => path.endsWith('/package.json')))
    for (const name of names) await followEntry(walk, path, 'scripts', name)
}

async function followPackageManager(walk: Walk, { directory, args }: Invocation): Promise<void> {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  const operands = operandsOf(own).filter(word => !/^(?:run|run-script|workspaces|foreach)$/.test(word))
  const [typed] = operands[0] === 'workspace' ? operands.slice(2) : operands
  if (typed === undefined || (/^(?:ci|i|install)$/.test(typed) && !own.includes('run'))) return
  const name = typed === 't' ? 'test' : typed
  if (own.some(arg => IN_WORKSPACES.test(arg))) await followWorkspaces(walk, directory, [name])
  else await followEntry(walk, pathIn(directory, 'package.json'), 'scripts', name)
}

async function followRecipes(walk: Walk, directory: string, names: string[], targets: string[]): Promise<void> {
  const paths = new Set(names.map(name => pathIn(directory, name)))
  let isFound = false
  for (const path of paths) {
    if (!isFirstVisit(walk, path, ...targets)) return
    addFile(walk, path, text => recipesFor(text, targets).text)
  }
  for (const path of paths) {
    const text = await walk.work.before(path)
    if (text === undefined) continue
    const { commands, includes } = recipesFor(text, targets)
    isFound = commands.length > 0
    for (const command of commands) await followScript(walk, command, directory)
    for (const name of includes) await followRecipes(walk, directory, [name], targets)
    break
  }
  if (!isFound) assumeRunners(walk, directory)
}

/** Counts the file only if it serves the check. */
async function followFile(walk: Walk, call: Invocation, file: string, isShell: boolean): Promise<void> {
  const path = pathIn(call.directory, file)
  if (call.isJudged || INSTALLED.test(file) || PRODUCT_FOLDER.test(path) || !isFirstVisit(walk, path)) return
  const isNamedSo = SERVES_CHECK.test(path) || /^(?:source|\.)$/.test(call.words[0]!)
  const isScript = isShell || SCRIPTS_FOLDER.test(path)
  if (!isNamedSo && !isScript) return
  const text = await walk.work.before(path)
  const words = [...new Set(text?.match(/[\w-]+/g))]
  const isMentioned = (tool: Tool): boolean => words.some(word => tool.program.test(word))
  // The product is run with arguments, or by the check's own command.
  const isStep = call.words.at(-1) === file && (walk.files.size > 0 || GIVES_VERDICT.test(text ?? ''))
  if (!isNamedSo && !isStep && !TOOLS.some(isMentioned)) return

  addFile(walk, path, whole)
  if (text === undefined) assumeRunners(walk, call.directory)
  else if (!isShell || /^#!.*(?:node|python|ruby|php|perl)/.test(text)) addTools(walk, call.directory, isMentioned)
  else await followScript(walk, text, call.directory, posix.dirname(path))
}

const followShell: Follow = async (walk, call) => {
  const inner = valueOf(call.args, /^-\w*c$/)
  const file = call.operands.find(word => word !== 'pipefail')
  if (inner) await followScript(walk, inner, call.directory)
  else if (file && !call.args.includes('-n')) await followFile(walk, call, file, true)
}

const followInterpreter: Follow = async (walk, call) => {
  const file = call.operands.find(word => /^\S+\.\w+$/.test(word))
  if (call.args[0] === '--run') await followPackageManager(walk, call)
  else if (file && !call.args.some(arg => /^(?:-m|-c|-l|--check)$/.test(arg))) await followFile(walk, call, file, false)
}

const followTargets =
  (...names: string[]): Follow =>
  (walk, { directory, args, operands }) => {
    const file = valueOf(args, /^(?:-f|--file|--justfile)$/)
    const targets = operands.filter(word => !word.includes('='))
    return followRecipes(walk, directory, file ? [file] : names, targets)
  }

const followTasks: Follow = async (walk, { directory, operands }) => {
  const tasks = operands.map(name => name.replaceAll(/\W/g, '.')).join('|') || 'default'
  const part = blocksOf(new RegExp(`^ +(?:${tasks}):`))
  for (const name of ['Taskfile.yml', 'Taskfile.yaml']) addFile(walk, pathIn(directory, name), part)
  assumeRunners(walk, directory)
}

const followSeveral: Follow = async (walk, { directory, operands }) => {
  for (const name of operands) {
    if (/\s/.test(name)) await followScript(walk, name, directory)
    else await followEntry(walk, pathIn(directory, 'package.json'), 'scripts', name.replace(/^npm:/, ''))
  }
}

const followComposer: Follow = async (walk, { directory, operands }) => {
  const name = operands.find(word => !/^run(?:-script)?$/.test(word))
  if (name) await followEntry(walk, pathIn(directory, 'composer.json'), 'scripts', name)
}

const followDeno: Follow = async (walk, { directory, operands: [action, name] }) => {
  if (action === 'task' && name) await followEntry(walk, pathIn(directory, 'deno.json'), 'tasks', name)
}

/** Of two files, either may be what the check has just written. A single one is what is expected. */
const followComparison: Follow = async (walk, { directory, operands }) => {
  const [file, other] = operands.filter(word => !/^(?:<\(|\/)/.test(word))
  if (file && !other) addFile(walk, pathIn(directory, file), whole)
}

const FOLLOWERS: [program: RegExp, follow: Follow][] = [
  [/^(?:npm|pnpm|yarn|bun)$/, followPackageManager],
  [/^(?:turbo|nx|lerna)$/, (walk, { directory, operands }) => followWorkspaces(walk, directory, operands)],
  [/^(?:run-[sp]|npm-run-all2?|concurrently)$/, followSeveral],
  [/^composer$/, followComposer],
  [/^deno$/, followDeno],
  [/^g?make$/, followTargets('Makefile', 'makefile', 'GNUmakefile')],
  [/^just$/, followTargets('justfile', 'Justfile')],
  [/^task$/, followTasks],
  [/^(?:diff|cmp)$/, followComparison],
  [/^(?:(?:ba|z|da)?sh|source|\.)$/, followShell],
  [/^(?:node|tsx|ts-node|bun|deno|python[\d.]*|py|ruby|php|perl|pwsh|powershell)$/, followInterpreter],
]

async function followCall(walk: Walk, call: Call): Promise<void> {
  const [first = '', ...rest] = call.words
  if (STARTS_NOTHING.test(first)) return
  const program = posix.basename(first.replaceAll('\\', '/')).replace(/\.(?:exe|cmd|bat)$/, '')
  const args = rest.flatMap(arg => /^(--[\w-]+)=(.*)/.exec(arg)?.slice(1) ?? arg)
  const directory = pathIn(call.directory, valueOf(args, IN_DIRECTORY) ?? '.')
  const invocation: Invocation = { ...call, directory, args, operands: operandsOf(args) }
  for (const word of call.words) walk.words.add(word)

  // One tool may start another, as in `nyc mocha` and `python -m pytest`.
  const names = [program, ...invocation.operands.map(word => posix.basename(word).replace(/\.[cm]?js$|@.*/, ''))]
  addTools(walk, directory, tool => names.some(name => tool.program.test(name)))
  if (names.some(name => STARTS_OTHER_TOOLS.test(name))) addTools(walk, directory, tool => tool.family === 'python')
  for (const [index, arg] of args.entries()) {
    const isNamed = NAMES_CONFIGURATION.test(args[index - 1] ?? '') && /^\S+\.\w+$/.test(arg)
    if (isNamed && !SHARED_FILE.test(arg)) addFile(walk, pathIn(directory, arg), whole)
  }

  const followers = FOLLOWERS.filter(([name]) => name.test(program))
  for (const [, follow] of followers) await follow(walk, invocation)
  if (followers.length === 0 && first.includes('/')) await followFile(walk, invocation, first, SHELL_FILE.test(first))
}

/** It goes by the files before the work. A script that now leads elsewhere has itself changed. */
export async function reachOf(command: string, work: Work): Promise<Reach> {
  const walk: Walk = { work, files: new Map(), tools: new Map(), words: new Set(), seen: new Set() }
  await followScript(walk, command.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n'), '.')
  await addLoadedFiles(walk)
  return walk
}
