import { useMutation } from '@tanstack/react-query'
import { useEffect, useRef, useState } from 'react'
import { type ComingStart, splitChecks, type Trial } from '../../host/contract.ts'
import { type Problem, problemOf } from '../failure.ts'
import { useCall } from './useCall.ts'

/** What the trials of one dialog have found. It outlasts the dialog's steps. */
export const useFindings = () => useState<Record<string, Trial | undefined>>({})
export type Findings = ReturnType<typeof useFindings>

export interface Trials {
  /** Each distinct command on screen. */
  commands: { command: string; trial?: Trial }[]
  /** The command that is being tried. */
  running?: string
  problem?: Problem
  /** For the request that starts the work. */
  ids?: string[]
  start(): void
  stop(): void
}

interface Subject {
  start: ComingStart
  /** The id of the permission that the start gets. */
  permission: string | undefined
  checks: string[] | undefined
}

/** Tries the checks on screen, one command after another. That ends as soon as they change or leave the screen. */
export function useTrials({ start, permission, checks = [] }: Subject, [found, setFound]: Findings): Trials {
  const call = useCall()
  const [running, setRunning] = useState<string>()
  const underWay = useRef<AbortController>(undefined)
  const commands = [...new Set(checks.flatMap(splitChecks))]
  const keyOf = (command: string) => JSON.stringify(['run' in start ? start.run : start.review, permission, command])
  const keep = (command: string, trial?: Trial) => setFound(before => ({ ...before, [keyOf(command)]: trial }))

  const { mutate, reset, error } = useMutation({
    async mutationFn({ signal }: AbortController) {
      for (const command of commands) keep(command, undefined)
      try {
        for (const command of commands) {
          setRunning(command)
          const trial = await call('start.try', { start, command }, signal)
          if (signal.aborted) return
          keep(command, trial)
          if (trial.result.outcome === 'stopped') return
        }
      } catch (failure) {
        if (!signal.aborted) throw failure
      } finally {
        if (!signal.aborted) setRunning(undefined)
      }
    },
  })

  const onScreen = commands.map(keyOf).join()
  useEffect(
    () => () => {
      underWay.current?.abort()
      setRunning(undefined)
      reset()
    },
    [onScreen, reset],
  )

  const listed = commands.map(command => ({ command, trial: found[keyOf(command)] }))
  const ids = listed.flatMap(({ trial }) => trial?.id ?? [])
  return {
    commands: listed,
    running,
    problem: error ? problemOf(error) : undefined,
    ids: ids.length > 0 ? ids : undefined,
    start() {
      underWay.current?.abort()
      underWay.current = new AbortController()
      mutate(underWay.current)
    },
    stop() {
      underWay.current?.abort()
      setRunning(undefined)
    },
  }
}
