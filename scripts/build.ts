import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import { build, mergeConfig } from 'vite'
import { clientBuild, hostBuild } from '../vite.config.ts'

const PUBLIC_TYPES = ['index', 'client-contract', 'outline', 'compaction/types']

interface BundledPackage {
  name: string
  version: string
  identifier?: string
  text?: string
}

function tsc(...args: string[]): string {
  return execFileSync(
    process.execPath,
    [
      'node_modules/typescript/bin/tsc',
      '--ignoreConfig',
      '--module',
      'preserve',
      '--target',
      'es2024',
      '--allowImportingTsExtensions',
      '--noCheck',
      ...args,
    ],
    { encoding: 'utf8' },
  )
}

/** Ships only the declarations that a public export reaches. */
function writeDeclarations(): void {
  const all = mkdtempSync(join(tmpdir(), 'great-plan-types-'))
  try {
    tsc(
      '--declaration',
      '--emitDeclarationOnly',
      '--types',
      'node',
      '--rootDir',
      '.',
      '--outDir',
      all,
      ...PUBLIC_TYPES.map(name => `host/${name}.ts`),
    )
    const host = join(all, 'host')
    const reached = tsc('--listFilesOnly', '--noEmit', ...PUBLIC_TYPES.map(name => join(host, `${name}.d.ts`)))
    for (const file of reached
      .trim()
      .split(/\r?\n/)
      .map(path => relative(host, path))) {
      if (!file.includes('node_modules')) cpSync(join(host, file), join('dist/types', file))
    }
  } finally {
    rmSync(all, { recursive: true })
  }
}

function writeNotices(): void {
  const reports = ['dist/host-licenses.json', 'dist/client-licenses.json']
  const bundled = reports.flatMap(path => JSON.parse(readFileSync(path, 'utf8')) as BundledPackage[])
  const notices = bundled.map(
    ({ name, version, identifier, text }) =>
      `## ${name} ${version} (${identifier})\n\n${text ?? 'The package states its licence by name only.'}\n`,
  )
  const heading = '# Third-party notices\n\nThe files in this folder include the following packages.\n'
  writeFileSync('dist/THIRD-PARTY-NOTICES.md', [heading, ...new Set(notices.toSorted())].join('\n'))
  for (const path of reports) rmSync(path)
}

// Vite would otherwise compile JSX for React's development runtime, which DSH does not supply.
process.env.NODE_ENV = 'production'
rmSync('dist', { recursive: true, force: true })
for (const config of [hostBuild, clientBuild]) {
  await build(mergeConfig(config, { configFile: false, logLevel: 'warn', build: { emptyOutDir: false } }))
}
writeNotices()
writeDeclarations()
