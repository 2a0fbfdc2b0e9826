import { spawnSync } from 'node:child_process'

export const PWSH = process.env.PWSH_BIN ?? 'pwsh'
/** As DSH starts it. */
export const PWSH_ARGUMENTS = ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command']

const { error } = spawnSync(PWSH, ['-Version'])
if (error) {
  const advice = 'Install PowerShell 7 (conda-forge has it as "powershell"), and put pwsh on PATH or set PWSH_BIN.'
  throw new Error(`Could not run ${PWSH}. ${advice}`, { cause: error })
}
