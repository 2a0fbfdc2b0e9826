/** What we know of programs: which of them check something, and which would do harm or never end as a check. */
import type { LeftOffReason } from '../../contract/check-proposal.ts'

/**
 * `checks` plainly runs tests, a linter or a build, and `runs` is any other program that we know. `shows` prints
 * something for a reader to judge, and `prepares` sets up the shell. The rest are ever less like a command: an unknown
 * `tool` with flags or a telling name, mere `words`, one `word`, and `text` such as a file's name or a line of code.
 */
export type Sort = 'checks' | 'runs' | 'shows' | 'prepares' | 'tool' | 'words' | 'word' | 'text'

const words = (list: string) => `(?:${list.replaceAll(' ', '|')})`
const starting = (...forms: string[]) => new RegExp(String.raw`^(?:${forms.join('|')})(?=\s|$)`)

const PACKAGE_MANAGER = words('npm pnpm yarn bun')
const TASK_RUNNER = words(
  'npm pnpm yarn bun deno make just task rake mage mise nx turbo lerna composer hatch pdm poe ' +
    String.raw`cargo go dotnet swift mix flutter dart zig stack cabal sbt lein bazel gradlew? mvnw? ng xcodebuild`,
)
const CHECKING_TASK = words(
  String.raw`tests? lint\w* build check\w* type-?checks? types tsc verify validate vet clippy compile analyze ci e2e ` +
    String.raw`nextest spec coverage vitest jest test[A-Z]\w* assemble\w* [a-z]+(?:Check|Test) detekt`,
)
const CHECKER = words(
  'pytest py.test tox nox mypy pyright flake8 pylint unittest jest vitest mocha ava tsc vue-tsc svelte-check eslint ' +
    'oxlint stylelint markdownlint shellcheck rspec rubocop phpunit pest phpstan golangci-lint staticcheck ctest bats ' +
    'swiftlint actionlint Invoke-Pester',
)
const INTERPRETER = words(String.raw`node tsx ts-node python[\d.]* ruby php perl bash sh zsh pwsh`)
const CONTAINERS = String.raw`(?:docker|podman)(?:[ -]compose)?(?: \S+){0,4}?`

/** What only says how to reach the program: variables, a time limit, a project's own tools, a folder. */
const LAUNCHER = new RegExp(
  String.raw`^(?:[A-Z_][A-Z\d_]*=(?:"[^"]*"|'[^']*'|\S*) +|(?:env|time|timeout \d+[sm]?|xargs(?: -\S+)*|` +
    String.raw`npx(?: -y| --yes| --no(?:-install)?)?|bunx|uvx|` +
    String.raw`(?:uv|poetry|pipenv|pdm|pixi) run(?: --(?:extra|group|with|project) \S+| --\S+)*|` +
    String.raw`(?:bundle|pnpm|npm|yarn) exec|(?:\S*/)?python[\d.]* -m) +|(?:\S*/)?\.?bin/(?=${CHECKER})|(?:/usr)?/bin/|\./(?=gradlew|mvnw))+`,
)

const CHECKS = starting(
  CHECKER,
  String.raw`${TASK_RUNNER}(?: \S+){0,8}? (?:\S*[:_-])?(?<!--)${CHECKING_TASK}(?:[:_-]\S*)?`,
  String.raw`${INTERPRETER} (?:\S+ ){0,4}--(?:test|check)`,
  String.raw`(?:${INTERPRETER} |\./)(?:\S*/)?(?:(?:run[_-])?(?:tests?|check|lint|verify)(?:[_-][\w-]+)?|[\w.-]+[._](?:test|spec))(?:\.\w+)?`,
  String.raw`${INTERPRETER} (?:\./)?tests?/\S+`,
  String.raw`(?:ruff|biome) (?:check|lint|ci)|(?:playwright|rails|bin/rails|php artisan|python[\d.]* manage\.py) test`,
  String.raw`(?:prettier|black|ruff format|cargo fmt) (?:\S+ ){0,4}--check|cypress run|(?:vite|next|astro) build|cmake --build|terraform validate`,
  String.raw`make$|git(?: -C \S+)? diff (?:\S+ ){0,4}--(?:check|exit-code|quiet)`,
)

/** Their arguments are patterns and names, not orders. */
const ONLY_READS = starting(
  words(
    String.raw`test \[ \[\[ grep egrep rg diff cmp comm ls cat wc jq yq stat sort uniq awk sed cut tr head tail tee`,
  ),
  words(String.raw`echo printf find file sha\d+sum md5sum which command mkdir git`),
)
/** It only fetches what the project already says that it needs. */
const RESTORES = starting(
  String.raw`(?:${PACKAGE_MANAGER}|bundle|composer|poetry|uv|dotnet) (?:ci|i|install|sync|restore)(?: -\S+)*$`,
  String.raw`(?:uv )?pip3? install(?: -q)? (?:-r \S+|-e \S+|\.)$|mvnw? (?:\S+ )*install`,
)
const KNOWN = starting(
  TASK_RUNNER,
  INTERPRETER,
  words('true false exit sleep docker podman cmake'),
  String.raw`\.{1,2}[/\\]\S+|\S+/\S+\.sh|(?:scripts?|bin)/[\w-]+`,
)
const ONLY_SHOWS = starting(
  'cat|wc|head|tail|find|echo|printf|pwd|ls$|git (?:status|log|show|diff|ls-files(?!.* --error-unmatch))',
)
const PREPARES = starting(words(String.raw`cd pushd popd export unset set source \. Set-Location`), String.raw`\w+=.*`)

const FILE_NAME =
  /^\S*(?:\/|\btest_\w+\.py|\.(?:[cm]?[jt]sx?|md|json|ya?ml|toml|txt|css|html|go|rs|java|kt|swift|c|h|cpp|cs|vue))$/
const LIKE_A_PROGRAM =
  /^(?:[a-z][a-z\d_.+-]*|[A-Z][a-z]+-[A-Z]\w+|Rscript|MSBuild|[\w.$~{}-]*[/\\]\S+|\$\w+|_+)(?= +[^\s=:({+*]|$)/
const TOLD_TO_CHECK = /^\S+(?: \w+)? (?:test|lint|check|validate|verify)(?= |$)/
const LIKE_A_TOOL = /\s--?[a-z]|\s\S*\/|^\S+\/\S+ |test|lint|check|verif|valid|build|compil|audit/i

/** As a word of a command, a part of a script's name, or a flag that does not turn it off. */
const naming = (list: string) =>
  new RegExp(String.raw`(?:^|[\s:])(?!--(?:no|skip)-)-{0,2}(?:\w+-)?${words(list)}(?=[\s:=-]|$)(?!=false)`)
const script = (list: string) =>
  String.raw`(?:${INTERPRETER} |\./)\S*${words(list)}[\w-]*(?:\.(?:sh|py|m?js|ts))?(?<![._-](?:test|spec)\.\w+)`

/** These go by the program, whatever it is given. */
const UNFIT_PROGRAMS: [LeftOffReason, RegExp][] = [
  ['needs-root', starting(words('sudo su doas apt apt-get dnf yum systemctl'))],
  [
    'publishes',
    starting(
      String.raw`git(?: -C \S+)? (?:push|commit|tag)|twine upload|${CONTAINERS} push`,
      script('deploy release publish'),
    ),
  ],
  [
    'deletes',
    starting(
      words('rm rmdir rimraf del shred dd kill pkill killall Remove-Item'),
      String.raw`git(?: -C \S+)? (?:clean|branch -[dD]|worktree remove|reset|rm|restore)|find .* -(?:delete|exec rm)|${CONTAINERS} (?:rmi?|down)`,
      String.raw`(?:make|just|task|${PACKAGE_MANAGER} run) clean|(?:${INTERPRETER} )?\S*/(?:remove|delete|reset|clean)[\w-]*\.sh`,
    ),
  ],
  [
    'needs-server',
    starting(
      words(String.raw`curl wget http ssh scp rsync nc psql mysql redis-cli kubectl helm(?!\s(?:lint|template))`),
      words(
        String.raw`terraform(?!\s(?:validate|fmt)) aws gcloud az gh vercel netlify fly flyctl wrangler firebase heroku`,
      ),
    ),
  ],
  [
    'never-ends',
    starting(
      words('vim? nano code less more man top htop xdg-open claude codex gemini dsh'),
      words('uvicorn gunicorn flask streamlit jupyter nodemon http-server http.server air ptw electron'),
      String.raw`tail (?:\S+ )*-[fF]|${INTERPRETER}$|(?:vite|next)$|(?:go|cargo|dotnet|swift|flutter) run(?: \.| --release)?$|flutter run`,
      String.raw`(?:${INTERPRETER} |\./)(?:\S*/)?(?:server|app|main|index|run|start|dev|serve)(?:\.\w+)?(?:$| --(?:port|host)\S*)`,
      String.raw`php -S|ng test(?!.*(?:no-watch|watch=false))|python[\d.]* manage\.py (?:db)?shell|${CONTAINERS} up`,
      String.raw`(?:make|just|task|${PACKAGE_MANAGER} run) (?:run|up|server)|\S+ (?!\S*test)\S*:run|(?:rails|hugo) (?:s|server|c|console)`,
      String.raw`(?:tsc|jest|vitest|mocha) (?:\S+ )*-w`,
    ),
  ],
  [
    'changes-files',
    starting(
      words('mv cp touch chmod chown ln brew'),
      String.raw`sed (?:\S+ )*-i\S*|git(?: -C \S+)? (?:add|checkout|switch|stash|merge|rebase|pull|apply|mv|init|clone|cherry-pick|revert)`,
      String.raw`${PACKAGE_MANAGER} (?:i|install|add|link|version)|go (?:get|generate|mod tidy)|rubocop (?:\S+ )*-[aA]`,
      String.raw`(?:jest|vitest|${PACKAGE_MANAGER}) (?:\S+ )*-u|(?:${INTERPRETER} )?\S*/(?:create|seed)[\w-]*\.sh`,
      script('install migrate setup'),
    ),
  ],
]

/** These go by what any other program is told to do. */
const UNFIT_ORDERS: [LeftOffReason, RegExp][] = [
  ['publishes', naming(String.raw`deploy(?:[A-Z]\w*)? publish\w* ship upload release push commit`)],
  ['deletes', naming('uninstall remove reset rollback delete prune destroy')],
  [
    'never-ends',
    naming(
      String.raw`watch(?:All)? (?<!build:)dev serve runserver start preview (?<!build-)storybook ui headed debug ` +
        'inspect(?:-brk)? interactive choose loop open looponfail pdb continuous bootRun login',
    ),
  ],
  [
    'changes-files',
    naming(
      String.raw`install add upgrade update updateSnapshot migrate makemigrations(?!.*--check) seed init create new write ` +
        String.raw`fix apply autocorrect in-place [a-z]+(?:Apply|Format|Fix)`,
    ),
  ],
  [
    'changes-files',
    /^(?!.*(?:check|--diff|--verify|--dry-run| -[ld]\b)).*(?:^|[\s:])(?:fmt|format|gofmt|goimports|rustfmt|prettier|oxfmt|black|isort)(?=\s|$)/,
  ],
]
/** A script of such a name asks whether the change is needed, and does not make it. */
const ONLY_ASKS = /\b(?:migrate|upgrade|update)[:-]check\b/
const SELECTS = / (?:-k|-t|-g|-p|-F|-run|--grep|--filter|--package|--tests?)[ =]\S+| --release\b/g
const TEST_NAMES = /^((?:cargo|go|npm|pnpm|yarn|bun) test(?: --)?|vitest run|jest|pytest)(?: [^\s-]\S*)+/

/** Each of these takes one simple command, with its quotes masked. */
export function unfitnessOf(simple: string): LeftOffReason | undefined {
  const command = simple.replace(LAUNCHER, '').replace(ONLY_ASKS, 'check')
  if (RESTORES.test(command) || PREPARES.test(command) || / --(?:dry-run|help|version)\b/.test(command))
    return undefined
  const byProgram = UNFIT_PROGRAMS.find(([, form]) => form.test(command))
  if (byProgram || ONLY_READS.test(command)) return byProgram?.[0]
  // What selects tests or packages may be called anything.
  const orders = command.replace(SELECTS, '').replace(TEST_NAMES, '$1')
  return UNFIT_ORDERS.find(([, form]) => form.test(orders))?.[0]
}

export function sortOfProgram(simple: string): Sort {
  const command = simple.replace(LAUNCHER, '')
  if (PREPARES.test(command)) return 'prepares'
  if (RESTORES.test(command)) return 'runs'
  if (CHECKS.test(command)) return 'checks'
  if (FILE_NAME.test(command)) return 'text'
  if (ONLY_SHOWS.test(command)) return 'shows'
  const isKnown = [ONLY_READS, KNOWN, ...UNFIT_PROGRAMS.map(([, form]) => form)].some(form => form.test(command))
  if (isKnown) return 'runs'
  if (!LIKE_A_PROGRAM.test(command)) return 'text'
  if (command !== simple) return TOLD_TO_CHECK.test(command) ? 'checks' : 'tool'
  if (!command.includes(' ')) return 'word'
  return LIKE_A_TOOL.test(command) ? 'tool' : 'words'
}

/** Whether a line of running text opens as a command does. */
export function startsCommand(line: string): boolean {
  const command = line.slice(0, 120).replace(LAUNCHER, '')
  if (CHECKS.test(command) || command.startsWith('cd ')) return true
  return (KNOWN.test(command) || ONLY_READS.test(command)) && /\s-|[/.]\w/.test(command)
}
