import { useTranslation } from 'react-i18next'
import shared from '../controls/shared.module.css'
import css from './Thumbnails.module.css'

export interface Thumbnail {
  name: string | null
  /** Undefined until it has loaded. */
  url: string | undefined
  failed: boolean
}

export function Thumbnails({ images }: { images: Thumbnail[] }) {
  const { t } = useTranslation()
  return (
    <ul className={`${shared.list} ${css.strip}`} aria-label={t('fresh.attached')} tabIndex={0}>
      {images.map(({ name, url, failed }, index) => {
        const label = name ?? t('fresh.image', { number: index + 1 })
        return (
          <li key={index} className={shared.caption} title={label}>
            {url ? <img src={url} alt={label} /> : t(failed ? 'fresh.imageFailed' : 'common.loading')}
          </li>
        )
      })}
    </ul>
  )
}
