import { useId } from 'react'
import { useTranslation } from 'react-i18next'
import type { CommitPreview } from '../../../host/contract.ts'
import type { CommitChoices as Choices } from '../../plan/commit-draft.ts'
import shared from '../controls/shared.module.css'
import css from './commits.module.css'

interface Props {
  preview: Pick<CommitPreview, 'branch' | 'each'>
  choices: Choices
  /** The host has refused the new branch's name. */
  isNameRefused?: boolean
  onChange(changed: Partial<Choices>): void
}

/** How many commits to make, and on which branch. */
export function CommitChoices({ preview: { branch, each }, choices, isNameRefused, onChange }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const radio = (name: 'isOne' | 'onNewBranch', value: boolean, label: string) => (
    <label className={shared.choice}>
      <input
        type="radio"
        name={id + name}
        checked={choices[name] === value}
        onChange={() => onChange({ [name]: value })}
      />
      {label}
    </label>
  )
  return (
    <div className={css.choices}>
      {each.length > 1 && (
        <>
          <span id={`${id}count`}>{t('commits.count')}</span>
          <div className={css.options} role="radiogroup" aria-labelledby={`${id}count`}>
            {radio('isOne', false, t('commits.each'))}
            {radio('isOne', true, t('commits.all'))}
          </div>
        </>
      )}
      <span id={`${id}where`}>{t('commits.where')}</span>
      <div className={css.options} role="radiogroup" aria-labelledby={`${id}where`}>
        {radio('onNewBranch', false, branch === null ? t('commits.detached') : t('commits.current', { branch }))}
        {radio('onNewBranch', true, t('commits.new'))}
        <input
          className={`${shared.field} ${css.branch}`}
          aria-label={t('commits.branchName')}
          aria-invalid={choices.onNewBranch && isNameRefused}
          disabled={!choices.onNewBranch}
          spellCheck={false}
          autoCapitalize="off"
          value={choices.branchName}
          onChange={event => onChange({ branchName: event.target.value })}
        />
      </div>
    </div>
  )
}
