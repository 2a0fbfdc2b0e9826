import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react'
import { useTranslation } from 'react-i18next'
import { sameModel, type Catalog, type Model, type ModelChoice } from '../../../host/contract.ts'
import { CheckIcon, Input, SearchIcon } from '../../dsh/primitives.tsx'
import { indexAfterKey } from '../../plan/list-keys.ts'
import { findModel, searchModels } from '../../plan/models.ts'
import { isComposing } from '../controls/keys.ts'
import shared from '../controls/shared.module.css'
import css from './ModelList.module.css'

interface Props {
  providers: Catalog['providers']
  /** The composer's model. */
  current: ModelChoice
  value: ModelChoice
  onChoose(provider: string, model: Model): void
}

const keyOf = (provider: string, model: string) => JSON.stringify([provider, model])

/** A search box over the models. Focus stays in the box, while the arrow keys highlight a model and Enter chooses it. */
export function ModelList({ providers, current, value, onChoose }: Props) {
  const { t } = useTranslation()
  const listId = useId()
  const list = useRef<HTMLDivElement>(null)
  const [search, setSearch] = useState('')
  const [moved, setMoved] = useState<number>()
  const found = searchModels(providers, search)
  const options = found.flatMap(({ id, models }) => models.map(model => ({ provider: id, model })))
  const indexes = new Map(options.map(({ provider, model }, index) => [keyOf(provider, model.id), index]))
  // The catalog can shrink under the highlight.
  const highlighted = Math.min(moved ?? indexes.get(keyOf(value.provider, value.model)) ?? 0, options.length - 1)
  const option = options[highlighted]
  const chosenName = findModel(providers, value)?.name
  const chosenIsFound = indexes.has(keyOf(value.provider, value.model))

  useEffect(() => {
    const row = list.current?.querySelector('[aria-selected=true]')
    // A provider's first model brings the heading above it along.
    const above = row?.previousElementSibling
    if (above?.hasAttribute('aria-hidden')) above.scrollIntoView({ block: 'nearest' })
    row?.scrollIntoView({ block: 'nearest' })
  }, [highlighted, search])

  function handleKey(event: KeyboardEvent) {
    if (!option || isComposing(event.nativeEvent)) return
    const groups = options.map(({ provider }) => provider)
    const next = indexAfterKey(event, highlighted, groups)
    if (next !== undefined) setMoved(next)
    else if (event.key === 'Enter') onChoose(option.provider, option.model)
    else return
    event.preventDefault()
  }

  return (
    <div
      className={css.picker}
      tabIndex={-1}
      onKeyDown={handleKey}
      onBlur={event => event.currentTarget.contains(event.relatedTarget) || setMoved(undefined)}
    >
      <Input
        role="combobox"
        className={css.search}
        icon={<SearchIcon size={14} />}
        placeholder={t('model.search')}
        aria-label={t('model.search')}
        aria-autocomplete="list"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={option && `${listId}-${highlighted}`}
        autoComplete="off"
        autoCorrect="off"
        spellCheck={false}
        value={search}
        onChange={event => {
          setSearch(event.target.value)
          setMoved(0)
        }}
      />
      <div className={css.found}>
        <div
          ref={list}
          id={listId}
          role="listbox"
          className={css.list}
          tabIndex={-1}
          aria-label={t('model.list')}
          aria-activedescendant={option && `${listId}-${highlighted}`}
          hidden={!option}
        >
          {found.map(provider => (
            <div key={provider.id} role="group" aria-label={provider.name}>
              <div className={css.provider} aria-hidden>
                {provider.name}
              </div>
              {provider.models.map(model => {
                const index = indexes.get(keyOf(provider.id, model.id))
                const choice = { provider: provider.id, model: model.id }
                return (
                  <div
                    key={model.id}
                    id={`${listId}-${index}`}
                    role="option"
                    className={css.model}
                    aria-selected={index === highlighted}
                    aria-checked={sameModel(choice, value)}
                    onClick={() => {
                      setMoved(index)
                      onChoose(provider.id, model)
                    }}
                  >
                    <span className={css.name}>{model.name}</span>
                    {sameModel(choice, current) && <span className={shared.caption}> {t('model.current')}</span>}
                    <CheckIcon className={css.check} />
                  </div>
                )
              })}
            </div>
          ))}
        </div>
        {!chosenIsFound && (
          <p role="status" className={`${shared.caption} ${css.unchanged}`}>
            {t(option ? 'model.notYetChosen' : 'model.noMatch', { model: chosenName })}
          </p>
        )}
      </div>
    </div>
  )
}
