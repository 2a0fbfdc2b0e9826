import type { Meta, StoryObj } from '@storybook/react-vite'
import { failed, passed } from '../../../test/web/check-fixtures.ts'
import { CheckOutput } from './CheckOutput.tsx'

const meta = { component: CheckOutput, args: { result: passed } } satisfies Meta<typeof CheckOutput>

export default meta
type Story = StoryObj<typeof meta>

const failures = [2, 4, 6, 8, 10].map(n => `[…]\nnot ok ${n} - uploads part ${n}\n  expected: ${n}\n  actual: 0\n`)
const output = `${failures.join('')}[…]\n# pass 395\n# fail 5`

export const Passed: Story = {}
export const End: Story = { args: { result: failed } }
export const Failures: Story = { args: { result: { ...failed, output, failuresPicked: true } } }
