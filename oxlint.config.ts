/** The linter's rules, most of which say who may import what. */
import { globSync } from 'node:fs'
import { dirname, join, posix, sep } from 'node:path'
import { defineConfig, type OxlintOverride } from 'oxlint'

/** The rooms of host/, lowest first. A file may import from its own room and from those before it. */
const ROOMS = [
  '{contract.ts,contract/**}',
  '{hash,locks,remember}.ts',
  'dsh/**',
  'plan/markdown/**',
  'plan/phases/**',
  'plan/*',
  'plan/work/**',
  'weakening/**',
  'prompts/*',
  'prompts/runs/**',
  'storage/**',
  'checkpoints/**',
  'commits/**',
  'compaction/**',
  'session/**',
  'revision/**',
  'checks/**',
  'runs/model/**',
  'runs/engine/**',
  'runs/view/**',
  'runs/observation/**',
  'runs/files/**',
  'runs/executor/**',
  'runs/start/**',
  'runs/adoption/**',
  'runs/steering/**',
  'runs/*',
  'approval/**',
  'migrate/**',
  'services.ts',
  'api/**',
  '{index,client-contract,outline}.ts',
]

const HOST = join(import.meta.dirname, 'host')

const filesIn = (...globs: string[]): string[] =>
  globSync(globs, { cwd: HOST })
    .filter(path => path.endsWith('.ts'))
    .map(path => path.replaceAll(sep, '/'))

const allBut = (files: string[], ...globs: string[]): string[] => [
  ...new Set(files).difference(new Set(filesIn(...globs))),
]

/** The host's files in `from` may import neither the host's `files` nor the `packages`. */
interface Ban {
  from: string[]
  files?: string[]
  packages?: string[]
  message: string
}

const HOST_BANS: Ban[] = [
  ...ROOMS.map((room, index) => ({
    from: filesIn(room),
    files: filesIn(...ROOMS.slice(index + 1)),
    message: `${room} may import only the rooms before it in oxlint.config.ts.`,
  })),
  {
    from: allBut(filesIn('**'), 'dsh/**', 'index.ts'),
    files: allBut(filesIn('dsh/**'), 'dsh/port.ts', 'dsh/port/**'),
    packages: ['@deepseek-ai/**'],
    message: 'Only dsh/ touches DSH. Import its port.',
  },
  {
    from: filesIn('contract.ts', 'contract/**'),
    packages: ['node:*', 'node:*/*'],
    message: 'The contract is also loaded in the browser.',
  },
  {
    from: filesIn('plan/**', 'weakening/**', 'prompts/**', 'runs/model/**'),
    files: allBut(filesIn('locks.ts', 'storage/**'), 'storage/setup.ts'),
    packages: ['node:*', 'node:*/*', '!node:path', '!node:util'],
    message: 'This room is pure.',
  },
  {
    from: filesIn('runs/model/**', 'runs/engine/**'),
    files: filesIn(
      'prompts/**',
      'checkpoints/**',
      'commits/**',
      'compaction/**',
      'session/**',
      'revision/**',
      'checks/**',
    ),
    message: 'The model and the engine import no feature. The engine is handed its handlers.',
  },
]

const [homeless] = allBut(filesIn('**'), ...ROOMS)
if (homeless) throw new Error(`host/${homeless} is in no room. Add its folder to ROOMS in oxlint.config.ts.`)

/** The rule compares an import's text, so a ban is spelled out as each importing file would write it. */
function overrideFor(file: string): OxlintOverride {
  const bans = HOST_BANS.filter(({ from }) => from.includes(file))
  const written = (other: string): string => posix.relative(dirname(file), other).replace(/^(?!\.)/, './')
  const paths = bans.flatMap(({ files = [], message }) => files.map(other => ({ name: written(other), message })))
  const patterns = bans.flatMap(({ packages, message }) => (packages ? [{ group: packages, message }] : []))
  return { files: [`host/${file}`], rules: { 'no-restricted-imports': ['error', { paths, patterns }] } }
}

const ONLY_CONTRACT = { group: ['**/host/**', '!**/host/contract.ts'], message: 'web/ imports only the contract.' }
const ONLY_PORT = { group: ['@deepseek-ai/*', '**/dsh/*/*', '!**/dsh/port/*'], message: 'Only dsh/ touches DSH.' }
const NO_FETCHING = {
  group: ['**/hooks/**', '**/slots/**', '@tanstack/*'],
  allowTypeImports: true,
  message: 'Components take props, and fetch nothing.',
}
const NO_REACT = {
  group: ['react', 'react-*', '@tanstack/*', '**/hooks/**', '**/slots/**', '**/components/**'],
  message: 'The flow knows no React.',
}

/** A later override replaces an earlier one's patterns. */
const banIn = (glob: string, ...patterns: { group: string[] }[]): OxlintOverride => ({
  files: [glob],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
})

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'react', 'import'],
  categories: { correctness: 'error' },
  rules: {
    'eqeqeq': ['error', 'smart'],
    'no-empty': 'error',
    'no-var': 'error',
    'prefer-const': 'error',
    'import/no-cycle': ['error', { ignoreTypes: false }],
    'react/rules-of-hooks': 'error',
  },
  overrides: [
    { files: ['test/**'], rules: { 'import/no-cycle': ['error', { ignoreTypes: true }] } },
    {
      files: ['test/e2e/**', 'test/dsh/**', 'test/real/**'],
      rules: { 'no-empty-pattern': 'off', 'react/rules-of-hooks': 'off' },
    },
    // An import without its extension would slip past the bans.
    { files: ['host/**'], rules: { 'import/extensions': ['error', 'ignorePackages', { checkTypeImports: true }] } },
    ...filesIn('**').map(overrideFor),
    banIn('web/**', ONLY_CONTRACT, ONLY_PORT),
    banIn('web/dsh/**', ONLY_CONTRACT),
    banIn('web/components/**', ONLY_CONTRACT, ONLY_PORT, NO_FETCHING),
    banIn('web/flow.ts', ONLY_CONTRACT, ONLY_PORT, NO_REACT),
  ],
})
