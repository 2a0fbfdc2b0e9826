import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { until } from './until.ts'

/** A file's time lags `Date.now()` by up to a tick. This waits until whatever is written is dated after the call. */
export async function untilFileClockTicks(): Promise<void> {
  const now = Date.now()
  const folder = mkdtempSync(join(tmpdir(), 'great-plan-clock-'))
  let written = 0
  try {
    await until("the files' clock to tick", () => {
      // Linux gives a finer time to a file that has been looked at, so each look needs a new one.
      const probe = join(folder, String(written++))
      writeFileSync(probe, '')
      return Math.floor(statSync(probe).mtimeMs) > now
    })
  } finally {
    rmSync(folder, { recursive: true })
  }
}
