import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { forecast } from '../../../test/web/advice-fixtures.ts'
import * as fixtures from '../../../test/web/fixtures.ts'
import { advise } from '../../plan/advice.ts'
import { OptionsView } from './OptionsView.tsx'

const meta = {
  component: OptionsView,
  args: {
    data: fixtures.dialogData(),
    catalog: fixtures.catalog,
    model: fixtures.flash,
    choices: { model: fixtures.currentModel, mode: 'summary', modeChosen: false, fresh: {}, remember: false, note: '' },
    outlook: { forecast, advice: advise(forecast) },
    notices: null,
    blocked: false,
    starting: false,
    onChange: fn(),
    onChoose: fn(),
    onBackToEditing: fn(),
  },
} satisfies Meta<typeof OptionsView>

export default meta
type Story = StoryObj<typeof meta>

export const Ready: Story = {}
export const Starting: Story = { args: { starting: true } }
export const EstimateFailed: Story = { args: { outlook: null, estimateProblem: { code: 'internal' } } }
export const Remembered: Story = {
  args: { data: fixtures.dialogData({ remembered: { choices: fixtures.choices, gone: [] } }) },
}
export const RememberedButGone: Story = {
  args: { data: fixtures.dialogData({ remembered: { choices: fixtures.choices, gone: ['model', 'preset'] } }) },
}
