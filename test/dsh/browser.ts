import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, type LaunchOptions } from '@playwright/test'
import { ROOT, run } from './run.ts'

/** The headless shell opens no window for each test, which saves about a fifth of the work. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
]

/** Keeps Chromium from emulating a GPU and from calling out, which only slow it down. */
const BROWSER_ARGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
]

function onPath(names: string[]): string | undefined {
  const directories = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap(name => directories.map(directory => join(directory, name))).find(path => existsSync(path))
}

/** `CHROME_BIN`, else a Chromium or Chrome on PATH, else Playwright's own. Installs one if there is none. */
async function findBrowser(): Promise<string> {
  const chosen = process.env.CHROME_BIN
  if (chosen) {
    const path = existsSync(chosen) ? chosen : onPath([chosen])
    if (!path) throw new Error(`CHROME_BIN is "${chosen}", but there is no such program.`)
    return path
  }
  const found = onPath(NAMES) ?? [chromium.executablePath()].find(path => existsSync(path))
  if (found) return found

  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.error("No Chromium or Chrome found. Installing Debian's chromium-headless-shell, and Chinese fonts.")
    const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, show: true }
    await run(['apt-get', 'update', '-qq'], options)
    await run(['apt-get', 'install', '-qq', '--yes', '--no-install-recommends', NAMES[0]!, 'fonts-noto-cjk'], options)
    return join('/usr/bin', NAMES[0]!)
  }
  console.error("No Chromium or Chrome found. Downloading Playwright's Chromium. Set CHROME_BIN to use your own.")
  await run([process.execPath, join(ROOT, 'node_modules/playwright/cli.js'), 'install', '--no-shell', 'chromium'], {
    show: true,
  })
  return chromium.executablePath()
}

export async function launchOptions(): Promise<LaunchOptions> {
  // On a machine with no locale, Chromium names a Chinese file "download".
  return { executablePath: await findBrowser(), args: BROWSER_ARGS, env: { ...process.env, LC_ALL: 'C.UTF-8' } }
}
