/** What a whole shell command would do as a check, as far as its words tell. */
import type { LeftOffReason } from '../../contract/check-proposal.ts'
import { LIMITS } from '../../contract/limits.ts'
import { type Sort, sortOfProgram, unfitnessOf } from './programs.ts'
import { isUnfinished, masked, simplesOf } from './shell-text.ts'

/** What a shell is told to run inside another command. */
const INNER = /\b(?:ba|z)?sh -l?c (?:"([^"]*)"|'([^']*)')|\$\(([^()]*)\)/g
/** "just >= 1.29" is a requirement, "[ ] Test it" a box, and "grep -c" a tool's name. */
const NO_COMMAND = /\s[<>]=|^\[ \]|^(?:grep|rg|jq|!)(?: -\S+)*$|[，。；：（）→]/
const PLACEHOLDER =
  /\{\{|<[\p{L}][^<>]{0,80}(?<!\s\d?)>|(?:^|\s)(?:\.\.\.|\[[a-z][\w -]*\])(?=\s|$)|…|path\/to\/|(?<!\$)\{\w+\}|\bxxx\b|\bYOUR_/iu
const FOREIGN_FOLDER =
  /(?:^|[\s;&(])(?:cd|pushd|Set-Location|-C|--prefix|--cwd) +["']?(?:~|\$\{?HOME\b|[A-Za-z]:[\\/]|\/(?!tmp\b))|[\s"'=]\/(?:Users|home)\/\w|^\/(?:Users|home)\//
const VARIABLE =
  /\$\{?(?!(?:HOME|PWD|OLDPWD|PATH|TMPDIR|USER|CI|RANDOM|PIPESTATUS|LASTEXITCODE|\w+PATH)\b)([A-Z_][A-Z\d_]+)\b(?!:?[-=+])/g
const ASSIGNED = /\b(\w+)=|\b(?:for|read(?: -r)?) (\w+)/g
const IN_BACKGROUND = /(?<![&>|]|^)&(?![&>])/m
const FAILS_IN_TURN = /\b(?:exit|return)(?! 0)\b|\bfalse\b/

export const startsInBackground = (command: string) => IN_BACKGROUND.test(masked(command))

export const variablesSetBy = (command: string): string[] =>
  Array.from(command.slice(0, LIMITS.checkChars).matchAll(ASSIGNED), ([, assigned, read]) => (assigned ?? read)!)

/** Its quotes are masked, and so are the commands that it substitutes, which are judged by themselves. */
const bareOf = (command: string) => masked(command).replace(/\$\([^()]*\)/g, '_')

const TELLING_FIRST: Sort[] = ['checks', 'runs', 'tool', 'words', 'word', 'text', 'shows', 'prepares']

export function sortOf(whole: string): Sort {
  const bare = bareOf(whole.slice(0, LIMITS.checkChars))
  if (NO_COMMAND.test(bare)) return 'text'
  const sorts = simplesOf(bare).map(sortOfProgram)
  const sort = TELLING_FIRST.find(each => sorts.includes(each)) ?? 'text'
  // In a sentence, "node" or "git" is a program's name.
  if (/^\w+$/.test(bare) && sort !== 'checks' && sort !== 'text') return 'word'
  return sorts.length > 1 && bare.includes('&&') && (sort === 'words' || sort === 'word') ? 'tool' : sort
}

/** After a test, anything behind `||` hides its failure unless it fails in its turn. So does a mere message anywhere. */
function hidesFailure(bare: string): boolean {
  return bare.split('\n').some(line => {
    const [tried = '', ...others] = line.split('||')
    const last = others.at(-1)
    if (last === undefined || FAILS_IN_TURN.test(last)) return false
    return sortOf(tried) === 'checks' || /^[\s({]*(?:true|:|echo|printf|exit 0)(?!\w)/.test(last)
  })
}

function unfitnessOfPrograms(command: string): LeftOffReason | undefined {
  if (startsInBackground(command)) return 'never-ends'
  return simplesOf(bareOf(command)).map(unfitnessOf).find(Boolean)
}

/** A check starts in a new shell, which knows only the `variables` that the lines before it have set. */
export function reasonAgainst(command: string, variables: Set<string>): LeftOffReason | undefined {
  if (command.length > LIMITS.checkChars) return 'too-long'
  if (isUnfinished(command)) return 'not-a-command'
  if (PLACEHOLDER.test(masked(command))) return 'placeholder'
  const inner = Array.from(command.matchAll(INNER), ([, double, single, substituted]) => ({
    text: (double ?? single ?? substituted)!,
    isShell: substituted === undefined,
  }))
  const byProgram = [command, ...inner.map(({ text }) => text)].map(unfitnessOfPrograms).find(Boolean)
  if (byProgram) return byProgram
  if (FOREIGN_FOLDER.test(command)) return 'foreign-folder'
  const own = variablesSetBy(command)
  const used = Array.from(command.replace(/'[^']*'/g, '').matchAll(VARIABLE), ([, name]) => name!)
  if (used.some(name => !variables.has(name) && !own.includes(name))) return 'unset-variable'
  // Only our own shell makes every command count. Another one ends as its last command does.
  const isLax = inner.some(({ text, isShell }) => isShell && /;/.test(text) && !/set -\w*e|\b(?:do|then)\b/.test(text))
  return isLax || hidesFailure(bareOf(command)) ? 'hides-failure' : undefined
}
