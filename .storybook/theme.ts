import bundle from '@deepseek-ai/dsh-client-ui-theme/client?raw'

// The theme package ships its global stylesheets only as string literals inside its client bundle.
const sheets = Array.from(
  bundle.matchAll(/^\s*var \w+_css_default = (".*");$/gm),
  match => JSON.parse(match[1]!) as string,
)
if (!sheets.some(sheet => sheet.includes('--dsw-alias-'))) throw new Error('The DSH theme bundle has no tokens in it.')

/** What DSH's own page adds to them. */
const PAGE = `
  body { background: var(--dsw-alias-bg-base); color: var(--dsw-alias-label-primary); font: 14px/22px var(--dsw-font-family) }
  body[data-ds-dark-theme] { color-scheme: dark }
  button, input, select, textarea { font-family: inherit }
`

export function installTheme() {
  const style = document.createElement('style')
  style.textContent = [...sheets, PAGE].join('\n')
  document.head.append(style)
}
