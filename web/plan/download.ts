const NAME_CHARS = 60

/** Keeps letters and digits of any script, so that no title can name a path or a hidden file. */
export function markdownFileName(title: string, suffix: string) {
  const words =
    Array.from(title)
      .slice(0, NAME_CHARS)
      .join('')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  return `${[...words, suffix].join('-')}.md`
}

export function downloadText(fileName: string, text: string, type: 'markdown' | 'plain') {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([text], { type: `text/${type};charset=utf-8` }))
  link.download = fileName
  link.click()
  URL.revokeObjectURL(link.href)
}
