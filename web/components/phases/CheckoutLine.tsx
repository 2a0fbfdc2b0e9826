import { useTranslation } from 'react-i18next'
import type { Checkout } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import css from './phases.module.css'

/** The branch that the work will be on, and what it will find uncommitted there. `checkout` is absent while it loads. */
export function CheckoutLine({ checkout }: { checkout: Checkout | null | undefined }) {
  const { t } = useTranslation()

  function describeUncommitted({ uncommitted }: Checkout) {
    if (!uncommitted) return t('checkout.unknown')
    const { count, paths } = uncommitted
    if (count === 0) return t('checkout.clean')
    return t('checkout.uncommitted', { count, paths: [...paths, ...(count > paths.length ? ['…'] : [])].join(', ') })
  }

  return (
    <p className={`${shared.caption} ${css.checkout}`}>
      {checkout === null && t('checkout.none')}
      {checkout && (
        <>
          <strong>{checkout.branch === null ? t('checkout.detached') : t('checkout.branch', { ...checkout })}</strong>
          {' · '}
          <span data-dirty={!!checkout.uncommitted?.count}>{describeUncommitted(checkout)}</span>
        </>
      )}
    </p>
  )
}
