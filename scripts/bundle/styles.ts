import { globSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Plugin } from 'vite'

const CSS_PLACEHOLDER = '__GREAT_PLAN_CSS__'
const WEB = join(import.meta.dirname, '../../web')
const SHEETS = globSync('**/*.module.css', { cwd: WEB })
  .toSorted()
  .map(sheet => join(WEB, sheet))

/** A sheet's classes share its number, which compresses better than Vite's hash and line number after each. */
export const scopedName = (name: string, sheet: string) => `gp${SHEETS.indexOf(resolve(sheet))}-${name}`

/** Imports a sheet's classes by name. The bundle then needs no table of them, and a missing one fails the build. */
export function classesByName(): Plugin {
  return {
    name: 'classes-by-name',
    enforce: 'pre',
    transform: {
      filter: { id: /\.tsx$/ },
      handler: code => code.replaceAll(/^import (?=\w+ from '.+\.module\.css')/gm, 'import * as '),
    },
    onLog(_level, log) {
      if (log.code === 'IMPORT_IS_UNDEFINED') this.error(log.message)
    },
  }
}

/** DSH serves one script per plugin, so the stylesheet travels inside it as a string. */
export function inlineCss(): Plugin {
  return {
    name: 'inline-css',
    enforce: 'post',
    generateBundle(_options, bundle) {
      const script = bundle['client.js']
      const sheet = bundle['client.css']
      if (script?.type !== 'chunk' || sheet?.type !== 'asset' || !script.code.includes(CSS_PLACEHOLDER)) {
        this.error(`Expected one script that reads ${CSS_PLACEHOLDER}, and one stylesheet.`)
      }
      script.code = script.code.replaceAll(CSS_PLACEHOLDER, () => JSON.stringify(sheet.source.toString()))
      delete bundle['client.css']
    },
  }
}
