import type { Plugin } from 'vite'

const CSS_PLACEHOLDER = '__GREAT_PLAN_CSS__'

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
