import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { CACHE } from './run.ts'

/** Fills a cache entry aside and moves it into place, so that parallel runs never see half of one. */
export async function cached(key: string, fill: (directory: string) => Promise<unknown>): Promise<string> {
  const entry = join(CACHE, key)
  if (fs.existsSync(entry)) return entry
  fs.mkdirSync(dirname(entry), { recursive: true })
  const draft = fs.mkdtempSync(`${entry}-`)
  try {
    await fill(draft)
    await fs.promises.rename(draft, entry).catch(error => {
      // If another process came first, its entry serves.
      if (!fs.existsSync(entry)) throw error
    })
  } finally {
    fs.rmSync(draft, { recursive: true, force: true })
  }
  return entry
}

export function digest(parts: (string | Buffer)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 16)
}
