/** What a shell command would do as a check, and how several become one. */

/**
 * `checks` plainly runs tests, a linter or a build. `runs` is a program that we know, `unknown` only looks like one.
 * `shows` prints something for a reader to judge.
 */
export type Sort = 'checks' | 'runs' | 'shows' | 'unknown' | 'prepares' | 'unfit'

const words = (list: string) => `(?:${list.replaceAll(' ', '|')})`
const starting = (...forms: string[]) => new RegExp(String.raw`^(?:${forms.join('|')})(?=\s|$)`)

const PACKAGE_MANAGER = words('npm pnpm yarn bun')
const TASK_RUNNER = words(
  'npm pnpm yarn bun deno make just task rake mage mise nx turbo lerna composer hatch pdm poe ' +
    String.raw`cargo go dotnet swift mix flutter dart zig stack cabal sbt lein bazel gradlew? mvnw? ng xcodebuild`,
)
const CHECKING_TASK = words(
  String.raw`tests? lint\w* build check\w* type-?checks? types tsc verify validate vet clippy compile analyze ci e2e ` +
    String.raw`nextest spec coverage vitest jest test[A-Z]\w* assemble\w*`,
)
const CHECKER = words(
  'pytest py.test tox nox mypy pyright flake8 pylint unittest jest vitest mocha ava tsc vue-tsc svelte-check eslint ' +
    'oxlint stylelint markdownlint shellcheck rspec rubocop phpunit pest phpstan golangci-lint staticcheck ctest bats ' +
    'swiftlint actionlint',
)
const INTERPRETER = words(String.raw`node tsx ts-node python[\d.]* ruby php perl bash sh zsh pwsh`)

/** What only says how to reach the program: variables, a time limit, a project's own tools, a folder. */
const LAUNCHER = new RegExp(
  String.raw`^(?:[A-Z_][A-Z\d_]*=(?:"[^"]*"|'[^']*'|\S*) +|(?:env|time|timeout \d+[sm]?|npx(?: -y| --yes)?|bunx|uvx|` +
    String.raw`(?:uv|poetry|pipenv|pdm) run(?: --(?:extra|group|with|project) \S+| --\S+)*|` +
    String.raw`(?:bundle|pnpm|npm|yarn) exec|(?:\S*/)?python[\d.]* -m) +|(?:\S*/)?\.?bin/(?=${CHECKER})|\./(?=gradlew|mvnw))+`,
)

const CHECKS = starting(
  CHECKER,
  String.raw`${TASK_RUNNER}(?: \S+){0,8}? (?:\S*[:_-])?(?<!--)${CHECKING_TASK}(?:[:_-]\S*)?`,
  String.raw`${INTERPRETER} (?:\S+ ){0,4}--(?:test|check)`,
  String.raw`(?:${INTERPRETER} |\./)(?:\S*/)?(?:(?:run[_-])?(?:tests?|check|lint|verify)(?:[_-][\w-]+)?|[\w.-]+[._](?:test|spec))(?:\.\w+)?`,
  String.raw`${INTERPRETER} (?:\./)?tests?/\S+`,
  String.raw`(?:ruff|biome) (?:check|lint|ci)|(?:playwright|rails|bin/rails|php artisan|python[\d.]* manage\.py) test`,
  String.raw`(?:prettier|black|ruff format|cargo fmt) (?:\S+ ){0,4}--check|cypress run|(?:vite|next|astro) build|cmake --build|terraform validate`,
  'make$',
)

const KNOWN = starting(
  TASK_RUNNER,
  INTERPRETER,
  words(String.raw`test \[ \[\[ ! grep rg diff cmp ls cat wc jq find stat git true false exit sleep echo`),
  String.raw`\.{1,2}/\S+|\S+/\S+\.sh`,
)
const ONLY_SHOWS = starting(
  'cat|wc|find|echo|true|false|ls$|git (?:status|log|show|ls-files)',
  'git diff(?!.* --(?:exit-code|quiet|check))',
)
const LOOKS_LIKE_ONE = /^[a-z][\w-]* +[^\s=:({<>+*]/
const PREPARES = starting(words(String.raw`cd pushd export source \.`))

/** As a word of a command, a part of a script's name, or a flag. */
const naming = (list: string) => new RegExp(String.raw`(?:^|[\s:])-{0,2}(?:\w+-)?${words(list)}(?=[\s:=-]|$)`)

const NEVER_EXITS = naming(
  String.raw`watch(?:All)?(?!=false) dev serve runserver start preview storybook ui headed debug inspect(?:-brk)? ` +
    'interactive choose loop open looponfail pdb continuous bootRun',
)
const CHANGES_THINGS = naming(
  'deploy(?:[A-Z]\\w*)? publish\\w* ship upload rollback release push commit install uninstall add remove upgrade update updateSnapshot migrate seed ' +
    'reset login init create new write fix delete prune destroy apply',
)
const FORMATS = /^(?!.*(?:check|--diff| -l\b)).*(?:^|[\s:])(?:fmt|format|gofmt|prettier|black)(?=\s|$)/
const UNFIT = starting(
  // They reach other machines, or a server that someone must have started.
  words(
    'curl wget http ssh scp rsync nc psql mysql redis-cli docker docker-compose podman kubectl helm terraform(?!\\svalidate)',
  ),
  words('aws gcloud az gh vercel netlify fly flyctl wrangler firebase heroku twine pip pip3 brew apt apt-get'),
  // They wait for a person, or for ever.
  words('sudo su read vim? nano code less more man top htop xdg-open yes claude codex gemini dsh'),
  words('uvicorn gunicorn flask streamlit jupyter nodemon http-server http.server air ptw electron'),
  String.raw`tail (?:\S+ )*-[fF]|${INTERPRETER}$|${TASK_RUNNER}(?<!make)$|(?:vite|next|cat)$|(?:go|cargo|dotnet|swift|flutter) run`,
  String.raw`(?:${INTERPRETER} |\./)(?:\S*/)?(?:server|app|main|index|run|start|dev|serve)(?:\.\w+)?(?:$| --(?:port|host)\S*)`,
  String.raw`php -S|ng test(?!.*(?:no-watch|watch=false))|python[\d.]* manage\.py(?! (?:test|check)\b)`,
  String.raw`(?:${INTERPRETER} |\./)\S*(?:deploy|release|publish|install|migrate|setup)[\w-]*(?:\.(?:sh|py|m?js|ts))?(?<![._-](?:test|spec)\.\w+)`,
  String.raw`(?:make|just|task|${PACKAGE_MANAGER} run) (?:run|up|server|clean)|\S+ \S*:run|rails (?:s|server|c|console)`,
  // They change things.
  String.raw`(?:${INTERPRETER} )?\S*/(?:create|remove|delete|reset|clean|seed)[\w-]*\.sh`,
  words('rm mv cp mkdir touch chmod chown ln kill pkill killall dd tee'),
  String.raw`sed -i\S*|git(?! (?:diff|grep|status|ls-files|log|show|check-ignore)\b)|${PACKAGE_MANAGER} (?:ci|i|link|version)|go (?:get|generate|mod tidy)`,
  String.raw`(?:jest|vitest|${PACKAGE_MANAGER}) (?:\S+ )*-u|(?:tsc|jest|vitest|mocha) (?:\S+ )*-w`,
)
/** Their arguments are patterns and names, not orders. */
const ONLY_READS = starting(words(String.raw`test \[ \[\[ ! grep rg diff cmp ls cat wc jq stat echo`))
const SELECTS = / (?:-k|-t|-g|-p|-F|-run|--grep|--filter|--package|--test)[ =]\S+| --release\b/g
const TEST_NAMES = /^((?:cargo|go|npm|pnpm|yarn|bun) test(?: --)?|vitest run|jest|pytest)(?: [^\s-]\S*)+/
/** A program that we do not know may be a server, unless the line says what it is for. */
const SAYS_IT_CHECKS = /test|lint|check|verif|valid|build|compil|audit|\| ?(?:grep|diff)\b/i
/** What a shell is told to run inside another command. */
const INNER = /\b(?:ba|z)?sh -l?c (?:"([^"]*)"|'([^']*)')|\$\(([^()]*)\)/g
/** "just >= 1.29" is a requirement, "[ ] Test it" a box, and "grep -c" a tool's name. */
const NO_COMMAND = /\s[<>]=|^\[ \]|^(?:grep|rg|jq|!)(?: -\S+)*$/
/** A pipe ends as its last command does, and so does a list or a loop. What follows `||` must fail in its turn. */
const HIDES_FAILURE = /\|\|(?! *(?:exit [1-9]|false\b))|\| ?(?:wc|sort|uniq|cat|head|tail)\b[^|&]*(?:&&|$)|;/
const PLACEHOLDER =
  /\{\{|<[\p{L}][^<>]*>|(?:^|\s)(?:\.\.\.|\[[a-z][\w -]*\])(?=\s|$)|…|path\/to\/|(?<!\$)\{\w+\}|\bxxx\b/iu
/** A check starts in a new shell, which lacks whatever an earlier step has set. */
const UNSET_VARIABLE = /\$\{?(?!(?:HOME|PWD|PATH|TMPDIR|USER)\b)[A-Z_]{2,}/
const LONGEST = 1000

/** The same length, with nothing inside quotes that could be taken for the shell's own signs. */
const masked = (command: string) =>
  command.replace(/"(?:\\.|[^"\\])*"|'[^']*'|\\./g, quoted => '_'.repeat(quoted.length))

function splitAt(command: string, sign: RegExp): string[] {
  let from = 0
  const ends = [...masked(command).matchAll(sign), { index: command.length, 0: '' }]
  return ends
    .map(end => {
      const part = command.slice(from, end.index)
      from = end.index + end[0].length
      return part.trim()
    })
    .filter(Boolean)
}

function sortOfSimple(simple: string): Sort {
  const command = simple.replace(/^[({]\s*|\s*[)}]$/g, '').replace(LAUNCHER, '')
  if (PREPARES.test(command)) return 'prepares'
  if (UNFIT.test(command)) return 'unfit'
  if (ONLY_SHOWS.test(command)) return 'shows'
  if (ONLY_READS.test(command)) return 'runs'
  // What selects tests or packages may be called anything.
  const orders = command.replace(SELECTS, '').replace(TEST_NAMES, '$1')
  if (NEVER_EXITS.test(orders) || CHANGES_THINGS.test(orders) || FORMATS.test(orders)) return 'unfit'
  if (CHECKS.test(command)) return 'checks'
  if (KNOWN.test(command)) return 'runs'
  return LOOKS_LIKE_ONE.test(command) ? 'unknown' : 'unfit'
}

/** Whether a line of running text opens as a command does. */
export function startsCommand(line: string): boolean {
  const command = line.slice(0, 120).replace(LAUNCHER, '')
  return CHECKS.test(command) || command.startsWith('cd ') || (KNOWN.test(command) && /\s-|[/.]\w/.test(command))
}

export function sortOf(command: string): Sort {
  if (command.length > LONGEST) return 'unfit'
  if (UNSET_VARIABLE.test(command.replace(/'[^']*'/g, ''))) return 'unfit'
  if ([...command.matchAll(INNER)].some(([, ...inner]) => sortOf(inner.join('')) === 'unfit')) return 'unfit'
  const bare = masked(command)
  const isUnfinished = /["'`]|<<|(?<![&>])&(?![&>])|[|&\\]$/.test(bare)
  if (isUnfinished || [PLACEHOLDER, NO_COMMAND, HIDES_FAILURE, /[，。；：（）→]/].some(form => form.test(bare)))
    return 'unfit'
  const pipes = splitAt(bare, /&&|\|\|/g).map(pipe => splitAt(pipe, /\|/g).map(sortOfSimple))
  if (pipes.some(pipe => pipe.slice(0, -1).includes('checks'))) return 'unfit'
  const sorts = pipes.flat()
  const order: Sort[] = ['unfit', 'checks', 'unknown', 'runs', 'shows', 'prepares']
  const worst = order.find(sort => sorts.includes(sort)) ?? 'unfit'
  return worst === 'unknown' && !SAYS_IT_CHECKS.test(bare) ? 'unfit' : worst
}

/** A line's commands, without the prompt, the comment and whatever would hide a failure. */
export function commandsIn(line: string): string[] {
  if (line.length > LONGEST) return [line]
  const [code = ''] = splitAt(line.trim().replace(/^[$>] +/, ''), /(?:^|\s)#.*/g)
  if (/\{|\b(?:do|then)\b/.test(masked(code))) return [code]
  if (masked(code).includes('(')) return [splitAt(code, /;/g).join(' && ')]
  return splitAt(code, /;/g)
    .map(command => command.replace(/(?: 2>&1)? ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?$/, ''))
    .filter(command => !/^(?:echo [^|&>]*|set [+-].*)$/.test(command))
}

const SETS_UP = /(?:^|&& ?)(?:cd|pushd|export|source|\.) /

/** One text that fails if any command does. Each script starts in the directory where the first one does. */
export function joined(scripts: string[][]): string | undefined {
  const chain = (script: string[], isAlone: boolean) =>
    script.map(command => (!isAlone && /\|\||;/.test(masked(command)) ? `(${command})` : command)).join(' && ')
  // Taken apart, "a && b" and "b" run b once.
  const apart = scripts.flatMap(script => {
    const text = script.join(' && ')
    return /[|;({]/.test(masked(text)) || SETS_UP.test(text) ? [script] : splitAt(text, /&&/g).map(command => [command])
  })
  const distinct = [...new Map(apart.map(script => [script.join(' && '), script])).values()]
  if (distinct.length === 0) return undefined
  if (distinct.length === 1) return chain(distinct[0]!, distinct[0]!.length === 1)
  const texts = distinct.map(script => chain(script, false))
  return texts.map(text => (SETS_UP.test(text) ? `(${text})` : text)).join(' && ')
}
