/** Decides which DSH to run: the one that the user named, else this platform's wheel, else the one on PATH. */
import { OLDEST_DSH } from '../../host/contract.ts'

export interface Release {
  version: string
  command: string[]
}

interface Sources {
  /** The value of DSH_BIN. */
  named: string | undefined
  pinned(): Promise<Release>
  /** Rejects if `bin` does not run. */
  installed(bin: string): Promise<Release>
}

const reasonOf = (error: unknown): string => (error as Error).message.split('\n')[0]!

/** Every rejection's message is one line that says what to do. */
export async function chooseRelease({ named, pinned, installed }: Sources): Promise<Release> {
  async function recent(bin: string): Promise<Release> {
    const release = await installed(bin).catch(cause => {
      throw new Error(`"${bin}" does not run`, { cause })
    })
    if (!isRecent(release.version)) throw new Error(`"${bin}" is DSH ${release.version}`)
    return release
  }

  if (named)
    return recent(named).catch(cause => {
      throw new Error(`Set DSH_BIN to DSH ${OLDEST_DSH} or newer, or unset it: ${reasonOf(cause)}.`, { cause })
    })
  try {
    return await pinned()
  } catch (noWheel) {
    const release = await recent('dsh').catch(cause => {
      const reasons = `${reasonOf(noWheel)}, and ${reasonOf(cause)}`
      throw new Error(`Install DSH ${OLDEST_DSH} or newer, so that "dsh" is on PATH: ${reasons}.`, { cause })
    })
    console.error(`Using DSH ${release.version} from PATH, since ${reasonOf(noWheel)}.`)
    return release
  }
}

/** `alpha`, `beta` and `rc` are in alphabetical order, and a final release comes after them all. */
function sortable(version: string): string {
  const [, numbers = '0', stage = 'z'] = /(\d+\.\d+\.\d+)(?:-([\w.]+))?/.exec(version) ?? []
  return `${numbers}-${stage}`
}

const isRecent = (version: string): boolean =>
  sortable(version).localeCompare(sortable(OLDEST_DSH), 'en', { numeric: true }) >= 0
