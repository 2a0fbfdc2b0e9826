// A DSH plugin. The wheel's packages can be read only from inside its executable, and there not with `cpSync`.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const SNAPSHOT = process.platform === 'win32' ? 'C:\\snapshot' : '/snapshot'

function copy(from, to) {
  if (!statSync(from).isDirectory()) return writeFileSync(to, readFileSync(from))
  mkdirSync(to, { recursive: true })
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name))
}

export function apply(_ctx, { destination }) {
  copy(join(SNAPSHOT, 'node/node_modules'), destination)
  process.exit(0)
}
