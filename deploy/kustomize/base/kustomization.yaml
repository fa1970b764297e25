# Made by `npm run generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../core
components:
  - ../components/sentinel
  - ../components/cluster-lifecycle
  - ../components/fleet-rollout
  - ../components/log-gathering
patches:
  - target:
      kind: Deployment
      name: fleetwright
    patch: "[{\"op\":\"replace\",\"path\":\"/spec/template/spec/containers/0/env/0/value\",\"value\":\"sentinel,cluster-lifecycle,fleet-rollout,log-gathering\"}]"
