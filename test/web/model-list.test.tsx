import { fireEvent, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { ModelList } from '../../web/components/dialog/ModelList.tsx'
import { catalog } from './fixtures.ts'
import { renderWithHost } from './render.tsx'

const [FLASH, PRO, SMALL] = ['DeepSeek-V4-Flash', 'DeepSeek-V4-Pro', 'Acme Small']
const value = { provider: 'deepseek', model: 'deepseek-v4-pro' }
const box = () => screen.getByRole('combobox', { name: 'Search models' })

function expectHighlighted(name) {
  const option = screen.getByRole('option', { selected: true })
  expect(option).toHaveTextContent(name)
  expect(box()).toHaveAttribute('aria-activedescendant', option.id)
}

async function open() {
  const onChoose = vi.fn()
  const { user } = renderWithHost(
    <ModelList providers={catalog.providers} current={value} value={value} onChoose={onChoose} />,
  )
  await user.click(box())
  return { user, chosen: () => onChoose.mock.calls.map(([, model]) => model.name) }
}

test.each([
  ['x{Backspace}', FLASH],
  ['{ArrowUp}', FLASH],
  ['{ArrowDown}', SMALL],
  ['{ArrowUp}{ArrowUp}{ArrowDown}', PRO],
  ['{ArrowDown}{ArrowDown}{ArrowUp}', PRO],
  ['{Home}', FLASH],
  ['{End}', SMALL],
  ['{End}{Meta>}{ArrowUp}{/Meta}', FLASH],
  ['{Home}{Meta>}{ArrowDown}{/Meta}', SMALL],
  ['{Home}{Alt>}{ArrowDown}{/Alt}', SMALL],
  ['{End}{Alt>}{ArrowUp}{/Alt}', FLASH],
  ['v4{ArrowDown}', PRO],
])('%s highlights %s, which only Enter chooses', async (keys, name) => {
  const { user, chosen } = await open()
  await user.keyboard(keys)
  expectHighlighted(name)
  expect(chosen()).toEqual([])
  await user.keyboard('{Enter}')
  expect(chosen()).toEqual([name])
})

test('the highlight starts on the chosen model, and returns there when focus leaves', async () => {
  const { user } = await open()
  expectHighlighted(PRO)
  await user.keyboard('{ArrowDown}')
  await user.tab()
  expectHighlighted(PRO)
})

test("an input method's Enter chooses nothing, nor does Enter without a match", async () => {
  const { user, chosen } = await open()
  fireEvent.keyDown(box(), { key: 'Enter', isComposing: true })
  fireEvent.keyDown(box(), { key: 'Enter', keyCode: 229 })
  await user.keyboard('nothing{ArrowDown}{Enter}')
  expect(screen.getByRole('status')).toHaveTextContent(PRO)
  expect(box()).not.toHaveAttribute('aria-activedescendant')
  expect(chosen()).toEqual([])
})

test('a search that hides the chosen model says which is chosen, also once focus has left', async () => {
  const { user, chosen } = await open()
  await user.keyboard('small')
  await user.tab()
  expect(screen.getByRole('status')).toHaveTextContent(`${PRO} is still chosen`)
  expect(screen.getByRole('option', { name: SMALL })).not.toBeChecked()
  expect(chosen()).toEqual([])
})
